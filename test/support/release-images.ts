// Small images and releases for tests to push.
import { buffer } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import {
  bytesContent,
  imageOf,
  jsonContent,
  mediaTypes,
  type Content,
  type Image,
} from '../../src/oci/image.ts';
import { buildLayer } from '../../src/oci/layer.ts';
import { imageReferences } from '../../src/release/image-references.ts';
import { coreComponents, resolveRelease, type Release } from '../../src/release/releases.ts';

export const referencesPath = '/release-manifests/image-references';

async function tarOf(files: Record<string, string | Buffer>): Promise<Buffer> {
  const entries = Object.entries(files).map(([path, content]) => [path, { content, mode: 0o644 }]);
  return buffer((await buildLayer(Object.fromEntries(entries))).open());
}

function gzipLayer(bytes: Buffer): Content {
  return bytesContent(`${mediaTypes.layer}+gzip`, bytes);
}

export async function layerOf(files: Record<string, string | Buffer>): Promise<Content> {
  return gzipLayer(gzipSync(await tarOf(files), { level: 1 }));
}

export async function imageWith(
  files: Record<string, string | Buffer>,
  architecture = 'amd64',
): Promise<Image> {
  const tar = await tarOf(files);
  const rootfs = { type: 'layers', diff_ids: [bytesContent(mediaTypes.layer, tar).digest] };
  return imageOf(jsonContent(mediaTypes.config, { architecture, os: 'linux', rootfs }), [
    gzipLayer(gzipSync(tar)),
  ]);
}

export function listOf(images: Record<string, Image>): Image {
  const manifests = Object.entries(images).map(([architecture, { manifest }]) => ({
    mediaType: manifest.mediaType,
    digest: manifest.digest,
    size: manifest.size,
    platform: { os: 'linux', architecture },
  }));
  const manifest = jsonContent(mediaTypes.index, {
    schemaVersion: 2,
    mediaType: mediaTypes.index,
    manifests,
  });
  return { manifest, blobs: [], members: Object.values(images) };
}

/** Its images are `example.com/COMPONENT:TAG`. */
export function sampleRelease(
  version: string,
  tag = version,
  more: Record<string, string | undefined> = {},
): Release {
  const images = {
    ...Object.fromEntries(coreComponents.map((name) => [name, `example.com/${name}:${tag}`])),
    ...more,
  };
  return {
    name: `example.com/release:${tag}`,
    version,
    images: JSON.parse(JSON.stringify(images)),
    downloads: resolveRelease('kubernetes:1.34.3').downloads,
  };
}

export function referencesOf(release: Release): Record<string, string> {
  return { [referencesPath]: JSON.stringify(imageReferences(release)) };
}

export const payloadImages = Object.fromEntries(
  `apiserver-network-proxy cluster-capi-controllers console coredns etcd haproxy-router hyperkube hypershift kube-proxy
  openshift-apiserver pod`
    .split(/\s+/)
    .map((name) => [name, `example.com/ocp/${name}:1`]),
);

/** The table of contents of a release of OpenShift. */
export function payloadReferences(images: Record<string, string>, kubernetes = '1.34.3'): object {
  const tags = Object.entries(images).map(([name, image]) => ({
    name,
    annotations: name === 'hyperkube' ? { 'io.openshift.build.versions': `kubernetes=${kubernetes}` } : {},
    from: { kind: 'DockerImage', name: image },
  }));
  return {
    apiVersion: 'image.openshift.io/v1',
    kind: 'ImageStream',
    metadata: { name: '4.21.2' },
    spec: { tags },
  };
}
