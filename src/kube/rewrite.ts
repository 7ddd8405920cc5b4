// Has the API server store objects again, under its current key, without ever sending us what they hold.
import type { Client } from './client.ts';
import { isApiError } from './errors.ts';
import type { ObjectRef, Resource } from './resources.ts';
import { collectionPath, decodePage, objectPath } from './wire.ts';

const only = (kind: string): string => `application/json;as=${kind};g=meta.k8s.io;v=v1`;

// An object's annotations may take 256 KiB.
const pageSize = 100;

export async function listNames(
  client: Client,
  resource: Resource,
  { from, signal }: { from: string | undefined; signal: AbortSignal },
): Promise<{ refs: ObjectRef[]; next: string | undefined }> {
  const path = collectionPath(resource, undefined);
  const query = { limit: pageSize, continue: from };
  const { items, next } = decodePage(
    resource,
    await client.request({ path, query, accept: only('PartialObjectMetadataList'), signal }),
  );
  return { refs: items.map(({ metadata: { namespace, name } }) => ({ namespace, name })), next };
}

/** A write that changes nothing is skipped, unless the stored value is under another key than the first. */
export async function rewrite(
  client: Client,
  resource: Resource,
  ref: ObjectRef,
  signal: AbortSignal,
): Promise<void> {
  const call = {
    method: 'PATCH',
    body: {},
    contentType: 'application/merge-patch+json',
    accept: only('PartialObjectMetadata'),
  };
  await client.request({ ...call, path: objectPath(resource, ref), signal }).catch(async (error: unknown) => {
    // A webhook can deny with any code, so only a read shows that the object is gone.
    if (!isApiError(error, 404) || (await client.get(resource, ref, { signal }))) throw error;
  });
}
