import { messageOf } from '../kube/errors.ts';
import { RegistryError } from '../oci/http.ts';
import { layersOf, pullManifest } from '../oci/pull.ts';
import { parseReference, type Reference } from '../oci/reference.ts';
import type { Registries } from '../oci/registries.ts';
import { locationsOf, type Locations } from './image-rewriting.ts';
import { readReleaseImage } from './release-image.ts';
import type { Release } from './releases.ts';

export interface Access {
  registries: Registries;
  locations: Locations;
  signal: AbortSignal;
}

/** Returns the release with this digest if it is known, and otherwise calls `read`. */
type Remember = (digest: string, read: () => Promise<Release>) => Promise<Release>;

/** An error's message follows the release's name. It is a RegistryError unless the image itself is at fault. */
export function pullRelease(
  name: string,
  access: Access,
  remember: Remember = (_, read) => read(),
): Promise<Release> {
  const { registries, signal } = access;
  return fromFirstLocation(name, access, async (reference) => {
    const manifest = await pullManifest(registries, reference, signal);
    const { digest } = manifest.content;
    const release = await remember(digest, async () => {
      // Always the same one, so that a digest means one release whatever machine reads it.
      const layers = await layersOf(registries, reference, manifest, { architecture: 'amd64', signal });
      return readReleaseImage(name, digest, layers);
    });
    return { ...release, name };
  });
}

/** Tries an image's mirrors in order, and then the image's own registry. */
export async function fromFirstLocation<T>(
  image: string,
  { locations, signal }: Access,
  read: (reference: Reference) => Promise<T>,
): Promise<T> {
  const failures = new Set<string>();
  for (const location of locationsOf(image, locations)) {
    try {
      return await read(parseReference(location));
    } catch (error) {
      if (!(error instanceof RegistryError) && !signal.aborted) throw error;
      failures.add(messageOf(signal.aborted ? signal.reason : error));
      if (signal.aborted) break;
    }
  }
  throw new RegistryError([...failures].join('; '));
}
