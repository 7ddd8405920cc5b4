import type { Client } from './client.ts';
import { ApiError, isApiError, tolerating } from './errors.ts';
import type { KubeObject, Resource } from './resources.ts';
import { describe } from './wire.ts';

interface Options {
  signal?: AbortSignal | undefined;
}

const maxAttempts = 8;

async function setFinalizer<T extends KubeObject>(
  client: Client,
  resource: Resource<T>,
  object: T,
  { name, present, signal }: Options & { name: string; present: boolean },
): Promise<T> {
  for (let current = object, attempt = 1; ; attempt++) {
    const { finalizers = [], resourceVersion } = current.metadata;
    if (finalizers.includes(name) === present) return current;
    const wanted = present ? [...finalizers, name] : finalizers.filter((other) => other !== name);
    try {
      // A merge patch replaces the whole list, so the version guards other controllers' entries.
      const patch = { metadata: { resourceVersion, finalizers: wanted } };
      return await client.patch(resource, object.metadata, patch, { signal });
    } catch (error) {
      if (!isApiError(error, 409) || attempt === maxAttempts) throw error;
    }
    const fresh = await client.get(resource, object.metadata, { signal });
    if (!fresh || fresh.metadata.uid !== object.metadata.uid) {
      throw new ApiError(404, 'NotFound', `${describe(resource, object.metadata)} has been deleted`);
    }
    current = fresh;
  }
}

export function addFinalizer<T extends KubeObject>(
  client: Client,
  resource: Resource<T>,
  object: T,
  name: string,
  options: Options = {},
): Promise<T> {
  return setFinalizer(client, resource, object, { ...options, name, present: true });
}

export async function removeFinalizer<T extends KubeObject>(
  client: Client,
  resource: Resource<T>,
  object: T,
  name: string,
  options: Options = {},
): Promise<void> {
  await tolerating(404, setFinalizer(client, resource, object, { ...options, name, present: false }));
}
