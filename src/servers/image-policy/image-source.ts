// Finds an image at its mirrors or its registry, with the first credential that may read it.
import type * as z from 'zod';
import { contentHash } from '../../kube/content-hash.ts';
import { messageOf } from '../../kube/errors.ts';
import { parseJson } from '../../kube/json.ts';
import { Recent } from '../../kube/recent.ts';
import type { Credential, Keychain, Repository } from '../../oci/credentials.ts';
import { readBounded, RegistryError, type HttpSettings } from '../../oci/http.ts';
import { acceptedManifests, pullManifest } from '../../oci/pull.ts';
import { formatReference, parseReference, type Reference } from '../../oci/reference.ts';
import { Registries } from '../../oci/registries.ts';
import { locationsOf, type Locations } from '../../release/image-rewriting.ts';

/** For each image and kind of signature. */
export const signatureLimits = { count: 32, bytes: 64 << 10 };
const maxListingBytes = 1 << 20;
const maxSessions = 64;

/** Where an image was found. Its signatures are looked for there. */
export interface Source {
  digest: string;
  /** Undefined if the registry lacks it. `path` is below the repository, unless it starts with a slash. */
  read(path: string, maxBytes: number): Promise<Buffer | undefined>;
  repository: string;
}

export class ImageSources {
  readonly #settings: HttpSettings;
  readonly #locations: Locations;
  /** Each holds a token, so they are kept apart by credential. */
  readonly #sessions = new Recent<Registries>(maxSessions);

  constructor(settings: HttpSettings, imageContentSources: Locations['imageContentSources']) {
    this.#settings = settings;
    this.#locations = { registryOverrides: [], imageContentSources };
  }

  async find(image: Reference, keychains: Keychain[], signal: AbortSignal): Promise<Source> {
    const failures = new Set<string>();
    for (const location of locationsOf(formatReference(image), this.#locations).map(parseReference)) {
      const credentials = keychains.flatMap((keychain) => keychain(location) ?? []);
      for (const registries of new Set(
        [...credentials, undefined].map((each) => this.#session(location, each)),
      )) {
        try {
          const { content } = await pullManifest(registries, location, signal);
          return sourceAt(registries, location, content.digest, signal);
        } catch (error) {
          if (!(error instanceof RegistryError)) throw error;
          failures.add(messageOf(error));
          // No other credential helps with a host that cannot be reached.
          if (error.cause) break;
        }
      }
    }
    throw new Error([...failures].join('; '));
  }

  #session({ registry, repository }: Repository, credential: Credential | undefined): Registries {
    return this.#sessions.get(
      contentHash([registry, repository, credential ?? {}], 64),
      () => new Registries({ ...this.#settings, keychain: () => credential }),
    );
  }
}

// The manifest could be read, so a refusal here means that the registry does not know the path.
const absent = [400, 401, 403, 404, 405, 406];

function sourceAt(registries: Registries, location: Repository, digest: string, signal: AbortSignal): Source {
  return {
    digest,
    repository: location.repository,
    async read(path, maxBytes) {
      const call = {
        method: 'GET',
        path,
        headers: { accept: `${acceptedManifests}, */*` },
        expected: [200, ...absent],
        signal,
      };
      const reply = await registries.call(location, call);
      if (reply.statusCode !== 200) return void reply.destroy();
      const bytes = await readBounded(reply, location.registry, maxBytes);
      if (!bytes)
        throw new Error(`${location.registry} sent more than ${maxBytes >> 10} KiB for its signatures`);
      return bytes;
    },
  };
}

/** Undefined if it is absent, or has another shape. */
export async function readListing<T>(
  source: Source,
  path: string,
  shape: z.ZodType<T>,
): Promise<T | undefined> {
  return shaped(await source.read(path, maxListingBytes), shape);
}

export function shaped<T>(bytes: Uint8Array | undefined, shape: z.ZodType<T>): T | undefined {
  return shape.safeParse(parseJson(new TextDecoder().decode(bytes))).data;
}
