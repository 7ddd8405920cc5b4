// A release as a container image, in the format of OpenShift's payloads.
import { buffer } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { nestingProblem, parseJson } from '../kube/json.ts';
import { cleanText, decodeText } from '../kube/text-file.ts';
import { bytesContent, imageOf, jsonContent, mediaTypes, type Content, type Image } from '../oci/image.ts';
import { readFiles, type Limits } from '../oci/layer-files.ts';
import { buildLayer } from '../oci/layer.ts';
import { imageReferences } from './image-references.ts';
import { networkTypes, readRelease } from './release-info.ts';
import type { Release } from './releases.ts';

const folder = 'release-manifests';
const referencesPath = `${folder}/image-references`;
const networkPath = new RegExp(`^${folder}/networks/(${networkTypes.join('|')})\\.yaml$`);

export const releaseLimits: Limits = { downloadMiB: 16, unpackedMiB: 64, filesMiB: 2 };

/** An error's message follows the release's name. */
export async function readReleaseImage(name: string, digest: string, layers: Content[]): Promise<Release> {
  const wanted = (path: string): boolean => path === referencesPath || networkPath.test(path);
  const files = await readFiles(layers, { wanted, last: referencesPath, limits: releaseLimits });
  const texts = new Map([...files].map(([path, bytes]) => [path, cleanText(decodeText(bytes))]));
  const text = texts.get(referencesPath);
  if (text === undefined) throw new Error(`it is not a release: it has no file /${referencesPath}`);
  const references = parseJson(text);
  if (references === undefined)
    throw new Error(`its image-references ${nestingProblem(text) ?? 'is not JSON'}`);
  const networks = [...texts].flatMap(([path, manifests]) => {
    const type = networkPath.exec(path)?.[1];
    return type ? [[type, manifests] as const] : [];
  });
  return readRelease({ image: name, digest, references, networkManifests: Object.fromEntries(networks) });
}

/** It holds no dates, so the same release gives the same layer. It is read back, so that no operator refuses it. */
export async function buildReleaseImage(release: Release): Promise<Image> {
  const { version, networkManifests = {} } = release;
  const texts = {
    [referencesPath]: JSON.stringify(imageReferences(release), undefined, 2),
    [`${folder}/release-metadata`]: JSON.stringify({ kind: 'cincinnati-metadata-v0', version, previous: [] }),
    ...Object.fromEntries(
      Object.entries(networkManifests).map(([type, text = '']) => [`${folder}/networks/${type}.yaml`, text]),
    ),
  };
  const tar = await buildLayer(
    Object.fromEntries(
      Object.entries(texts).map(([path, content]) => [`/${path}`, { content, mode: 0o644 }]),
    ),
  );
  const layer = bytesContent(`${mediaTypes.layer}+gzip`, gzipSync(await buffer(chunksOf(tar))));
  const config = jsonContent(mediaTypes.config, {
    // Nothing in it runs, but every image must name a platform.
    architecture: 'amd64',
    os: 'linux',
    config: { Labels: { 'io.openshift.release': version } },
    rootfs: { type: 'layers', diff_ids: [tar.digest] },
  });
  const image = imageOf(config, [layer]);
  await readReleaseImage(release.name, image.manifest.digest, [layer]);
  return image;
}

async function* chunksOf(content: Content): AsyncGenerator<Uint8Array> {
  yield* content.open();
}
