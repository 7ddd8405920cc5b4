import { createHash } from 'node:crypto';

export const mediaTypes = {
  index: 'application/vnd.oci.image.index.v1+json',
  manifest: 'application/vnd.oci.image.manifest.v1+json',
  config: 'application/vnd.oci.image.config.v1+json',
  layer: 'application/vnd.oci.image.layer.v1.tar',
} as const;

export interface Measure {
  digest: string;
  size: number;
}

/** Content that is read only when a registry turns out to lack it. */
export interface Content extends Measure {
  mediaType: string;
  open(): AsyncIterable<Uint8Array> | Iterable<Uint8Array>;
}

export interface Image {
  manifest: Content;
  /** Everything that the manifest refers to. */
  blobs: Content[];
  /** If the manifest is a list: the images in it. */
  members?: Image[];
}

/** The part of an image's configuration that says how to run it, in the specification's spelling. */
export interface RunConfig {
  Entrypoint?: string[];
  Cmd?: string[];
  Env?: string[];
  User?: string;
  Labels?: Record<string, string>;
}

export async function measure(chunks: AsyncIterable<Uint8Array>): Promise<Measure> {
  const hash = createHash('sha256');
  let size = 0;
  for await (const chunk of chunks) {
    hash.update(chunk);
    size += chunk.length;
  }
  return { digest: `sha256:${hash.digest('hex')}`, size };
}

/** An image of uncompressed layers. It holds no dates, so the same input gives the same digest. */
export function buildImage(architecture: string, layers: Content[], config: RunConfig): Image {
  const rootfs = { type: 'layers', diff_ids: layers.map(({ digest }) => digest) };
  return imageOf(jsonContent(mediaTypes.config, { architecture, os: 'linux', config, rootfs }), layers);
}

export function imageOf(config: Content, layers: Content[]): Image {
  const descriptor = ({ mediaType, digest, size }: Content): object => ({ mediaType, digest, size });
  const manifest = jsonContent(mediaTypes.manifest, {
    schemaVersion: 2,
    mediaType: mediaTypes.manifest,
    config: descriptor(config),
    layers: layers.map(descriptor),
  });
  return { manifest, blobs: [config, ...layers] };
}

export function jsonContent(mediaType: string, value: object): Content {
  return bytesContent(mediaType, Buffer.from(JSON.stringify(value)));
}

export function bytesContent(mediaType: string, bytes: Buffer): Content {
  const digest = `sha256:${createHash('sha256').update(bytes).digest('hex')}`;
  return { mediaType, digest, size: bytes.length, open: () => [bytes] };
}
