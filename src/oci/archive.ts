import * as z from 'zod';
import type { ArchiveFiles } from './archive-files.ts';
import { imageOf, mediaTypes, type Content, type Image } from './image.ts';
import { digestPattern } from './reference.ts';

export interface ArchivedImage {
  names: string[];
  image: Image;
}

const dockerManifest = z.array(
  z.object({ Config: z.string(), RepoTags: z.array(z.string()).nullish(), Layers: z.array(z.string()) }),
);
const platform = z.object({ os: z.string(), architecture: z.string() });
const imageConfig = platform.extend({ rootfs: z.object({ diff_ids: z.array(z.string()) }) });
const descriptor = z.object({
  mediaType: z.string(),
  digest: z.string().regex(digestPattern),
  platform: platform.optional(),
  annotations: z.record(z.string(), z.string()).optional(),
});
type Descriptor = z.infer<typeof descriptor>;
const index = z.object({ manifests: z.array(descriptor) });
const manifest = z.object({ config: descriptor, layers: z.array(descriptor) });

/** The images in a `docker save` or OCI archive. Each must be for Linux on `architecture`. */
export async function archivedImages(files: ArchiveFiles, architecture: string): Promise<ArchivedImage[]> {
  // Docker writes both formats at once, and only its own lists just the platform that was saved.
  if (files.has('manifest.json')) return dockerImages(files, architecture);
  if (files.has('index.json')) return ociImages(files, architecture);
  throw new Error('it has neither manifest.json nor index.json. Make it with `docker save`, not `export`');
}

async function dockerImages(files: ArchiveFiles, architecture: string): Promise<ArchivedImage[]> {
  const images: ArchivedImage[] = [];
  for (const entry of await files.json('manifest.json', dockerManifest)) {
    const diffIds = await checkedDiffIds(files, entry.Config, architecture, entry.Layers.length);
    const layers: Content[] = [];
    for (const [position, name] of entry.Layers.entries()) {
      const compression = await files.compression(name);
      const layer = await files.content(name, mediaTypes.layer + (compression ? `+${compression}` : ''));
      if (!compression && layer.digest !== diffIds[position]) throw new Error(`its ${name} is damaged`);
      layers.push(layer);
    }
    const image = imageOf(await files.content(entry.Config, mediaTypes.config), layers);
    images.push({ names: entry.RepoTags ?? [], image });
  }
  return images;
}

async function ociImages(files: ArchiveFiles, architecture: string): Promise<ArchivedImage[]> {
  const images: ArchivedImage[] = [];
  for (const entry of forPlatform(await files.json('index.json', index), architecture)) {
    let chosen = entry;
    while (/\.(index\.v1|list\.v2)\+json$/.test(chosen.mediaType)) {
      [chosen] = forPlatform(await files.json(blobName(chosen), index), architecture);
    }
    const { config, layers } = await files.json(blobName(chosen), manifest);
    await checkedDiffIds(files, blobName(config), architecture, layers.length);
    const contentOf = (blob: Descriptor): Promise<Content> => files.content(blobName(blob), blob.mediaType);
    const blobs = await Promise.all([config, ...layers].map(contentOf));
    images.push({ names: namesOf(entry), image: { manifest: await contentOf(chosen), blobs } });
  }
  return images;
}

function forPlatform(
  { manifests }: z.infer<typeof index>,
  architecture: string,
): [Descriptor, ...Descriptor[]] {
  const [first, ...rest] = manifests.filter(
    (entry) =>
      !entry.platform || (entry.platform.os === 'linux' && entry.platform.architecture === architecture),
  );
  if (!first) throw new Error(`it has no image for linux/${architecture}`);
  return [first, ...rest];
}

function namesOf({ annotations = {} }: Descriptor): string[] {
  const name = annotations['io.containerd.image.name'] ?? annotations['org.opencontainers.image.ref.name'];
  // Some tools write only the tag here, which names nothing.
  return name && /[/:]/.test(name) ? [name] : [];
}

function blobName({ digest }: Descriptor): string {
  return `blobs/${digest.replace(':', '/')}`;
}

async function checkedDiffIds(
  files: ArchiveFiles,
  name: string,
  architecture: string,
  layerCount: number,
): Promise<string[]> {
  const config = await files.json(name, imageConfig);
  if (config.os !== 'linux' || config.architecture !== architecture) {
    const found = `${config.os}/${config.architecture}`;
    throw new Error(`its image is for ${found}. Build it with --platform linux/${architecture}`);
  }
  if (config.rootfs.diff_ids.length !== layerCount) throw new Error(`its ${name} does not match its layers`);
  return config.rootfs.diff_ids;
}
