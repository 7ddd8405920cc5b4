import { posix } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import {
  bytesContent,
  type Content,
  type Image,
  imageOf,
  jsonContent,
  mediaTypes,
} from '../../src/oci/image.ts';
import { type Files, tarOf } from '../../src/oci/layer.ts';
import { formatReference, type Reference } from '../../src/oci/reference.ts';
import { programCommand } from '../../src/release/own-image.ts';
import { type Base, searchPathOf } from './base.ts';
import { wrapperFolder } from './host-tools.ts';

export interface PlatformImage {
  architecture: string;
  image: Image;
}

/** The base with a layer for each set of files. It holds no dates, so the same input gives the same digest. */
export async function onBase({ config, layers, node }: Base, additions: Files[]): Promise<PlatformImage> {
  const tars = await Promise.all(additions.map((files) => buffer(tarOf(files))));
  const path = new Set([wrapperFolder, ...searchPathOf(config), posix.dirname(node)]);
  const extended = {
    ...config,
    config: {
      ...config.config,
      Env: [
        `PATH=${[...path].join(':')}`,
        ...(config.config?.Env ?? []).filter((each) => !each.startsWith('PATH=')),
      ],
      // The pods on worker nodes need root. Every other pod names its own user.
      User: '',
      Entrypoint: null,
      Cmd: programCommand('operator'),
    },
    rootfs: {
      ...config.rootfs,
      diff_ids: [...config.rootfs.diff_ids, ...tars.map((tar) => bytesContent('', tar).digest)],
    },
    history: config.history && [...config.history, ...tars.map(() => ({ created_by: 'make image' }))],
  };
  const added = tars.map((tar) => bytesContent(`${mediaTypes.layer}+gzip`, gzipSync(tar)));
  return {
    architecture: config.architecture,
    image: imageOf(jsonContent(mediaTypes.config, extended), [...layers, ...added]),
  };
}

function indexOf(entries: [Content, object][]): Content {
  const manifests = entries.map(([{ mediaType, digest, size }, more]) => ({
    mediaType,
    digest,
    size,
    ...more,
  }));
  return jsonContent(mediaTypes.index, { schemaVersion: 2, mediaType: mediaTypes.index, manifests });
}

export function listOf(images: PlatformImage[]): Image {
  const manifest = indexOf(
    images.map(({ architecture, image }) => [image.manifest, { platform: { os: 'linux', architecture } }]),
  );
  return { manifest, blobs: [], members: images.map(({ image }) => image) };
}

/** An OCI image layout as a tar, which containerd, and so `kind load image-archive`, imports under `name`. */
export function archiveOf(image: Image, name: Reference): AsyncIterable<Uint8Array> {
  const contentsOf = ({ manifest, blobs, members = [] }: Image): Content[] => [
    manifest,
    ...blobs,
    ...members.flatMap(contentsOf),
  ];
  const annotations = {
    'io.containerd.image.name': formatReference(name),
    'org.opencontainers.image.ref.name': name.tag,
  };
  return tarOf({
    '/oci-layout': { content: '{"imageLayoutVersion":"1.0.0"}', mode: 0o644 },
    '/index.json': { blob: indexOf([[image.manifest, { annotations }]]), mode: 0o644 },
    ...Object.fromEntries(
      contentsOf(image).map((blob) => [`/blobs/${blob.digest.replace(':', '/')}`, { blob, mode: 0o644 }]),
    ),
  });
}
