import { createHash } from 'node:crypto';
import * as z from 'zod';
import { parseJson } from '../kube/json.ts';
import type { Repository } from './credentials.ts';
import { bodyOf, readBounded, RegistryError } from './http.ts';
import { bytesContent, mediaTypes, type Content, type Image } from './image.ts';
import { digestPattern, type Reference } from './reference.ts';
import type { Registries } from './registries.ts';

/** The most that registries themselves accept. */
const maxManifestMiB = 4;
const maxListDepth = 3;

const descriptor = z.object({
  mediaType: z.string().regex(/^[\w.+-]{1,127}\/[\w.+-]{1,127}$/),
  digest: z.string().regex(digestPattern),
  size: z.int().nonnegative(),
  platform: z.object({ os: z.string(), architecture: z.string() }).nullish(),
});
const common = z.object({ schemaVersion: z.literal(2), mediaType: descriptor.shape.mediaType.optional() });
const manifestBody = z.union([
  common.extend({ manifests: z.array(descriptor).max(256) }),
  common.extend({ config: descriptor, layers: z.array(descriptor).max(256) }),
]);

export type Descriptor = z.output<typeof descriptor>;

/** Of one image, or a list of them. */
export interface Manifest {
  content: Content;
  body: z.output<typeof manifestBody>;
}

export const acceptedManifests = [
  mediaTypes.index,
  mediaTypes.manifest,
  'application/vnd.docker.distribution.manifest.list.v2+json',
  'application/vnd.docker.distribution.manifest.v2+json',
].join(', ');

export async function pullManifest(
  registries: Registries,
  reference: Reference,
  signal: AbortSignal,
): Promise<Manifest> {
  const { registry, digest, tag = 'latest' } = reference;
  const reply = await registries.call(reference, {
    method: 'GET',
    path: `manifests/${digest ?? tag}`,
    headers: { accept: acceptedManifests },
    expected: [200],
    signal,
  });
  const bytes = await readBounded(reply, registry, maxManifestMiB << 20);
  if (!bytes) throw new Error(`its manifest is larger than ${maxManifestMiB} MiB`);
  const { data: body } = manifestBody.safeParse(parseJson(bytes.toString()));
  if (!body) throw new Error('its manifest is not that of an OCI or Docker image');
  const mediaType = body.mediaType ?? ('manifests' in body ? mediaTypes.index : mediaTypes.manifest);
  const content = bytesContent(mediaType, bytes);
  if (digest && content.digest !== digest)
    throw new RegistryError(`${registry} sent a manifest that does not match its digest`);
  return { content, body };
}

/** The layers of an image, lowest first. Of a list, those for Linux: on `architecture` if it has that. */
export async function layersOf(
  registries: Registries,
  repository: Repository,
  { body }: Manifest,
  { architecture, signal }: { architecture: string; signal: AbortSignal },
): Promise<Content[]> {
  for (let depth = 0; 'manifests' in body; depth++) {
    if (depth === maxListDepth) throw new Error('its lists of manifests are nested too deeply');
    const linux = body.manifests.filter(({ platform }) => !platform || platform.os === 'linux');
    const chosen = linux.find(({ platform }) => platform?.architecture === architecture) ?? linux[0];
    if (!chosen) throw new Error('it has no image for Linux');
    ({ body } = await pullManifest(registries, { ...repository, digest: chosen.digest }, signal));
  }
  return body.layers.map((layer) => remoteBlob(registries, repository, layer, signal));
}

/** An image with every platform of it. Only manifests are read now; blobs, when they are opened. */
export async function pullImage(
  registries: Registries,
  reference: Reference,
  signal: AbortSignal,
  depth = 0,
): Promise<Image> {
  const { content: manifest, body } = await pullManifest(registries, reference, signal);
  if (!('manifests' in body)) {
    const blobs = [body.config, ...body.layers];
    return { manifest, blobs: blobs.map((blob) => remoteBlob(registries, reference, blob, signal)) };
  }
  if (depth === maxListDepth) throw new Error('its lists of manifests are nested too deeply');
  const members: Image[] = [];
  for (const { digest } of body.manifests)
    members.push(await pullImage(registries, { ...reference, digest }, signal, depth + 1));
  return { manifest, blobs: [], members };
}

/** Reading it fails once it is longer than its descriptor says, or ends with another digest. */
function remoteBlob(
  registries: Registries,
  repository: Repository,
  { mediaType, digest, size }: Descriptor,
  signal: AbortSignal,
): Content {
  async function* open(): AsyncGenerator<Uint8Array> {
    const call = { method: 'GET', path: `blobs/${digest}`, expected: [200], signal };
    const hash = createHash('sha256');
    let read = 0;
    for await (const chunk of bodyOf(await registries.call(repository, call), repository.registry)) {
      read += chunk.length;
      hash.update(chunk);
      // The last chunk is held back, so that no reader ever has the whole of a false blob.
      if (read > size || (read === size && `sha256:${hash.copy().digest('hex')}` !== digest)) break;
      yield chunk;
    }
    if (read !== size || `sha256:${hash.digest('hex')}` !== digest)
      throw new RegistryError(`${repository.registry} sent a blob that does not match its digest`);
  }
  return { mediaType, digest, size, open };
}
