// A release's table of contents: the ImageStream that OpenShift's payloads keep in `image-references`.
import semver from 'semver';
import * as z from 'zod';
import { toDotPath } from 'zod/v4/core';
import { group } from '../api/names.ts';
import { tryReference } from '../oci/reference.ts';
import { isPayload, translatePayload } from './openshift-payload.ts';
import {
  architectures,
  coreComponents,
  findRelease,
  type Download,
  type Images,
  type Release,
} from './releases.ts';

const versionsAnnotation = 'io.openshift.build.versions';
const payloadAnnotations = { version: `${group}/openshift-version`, notRun: `${group}/components-not-run` };
const maxComponents = 1000;

export const componentPattern = /^[a-z\d][a-z\d.-]{0,127}$/;
// The URL ends up in a shell script, between single quotes.
const downloadPattern = /^(https?:\/\/[\w.~:/?@!$&()*+,;=%[\]-]{1,1000})#sha256=([\da-f]{64})$/;

const annotations = z.record(z.string(), z.string()).nullish();
const tag = z.object({
  name: z.string().regex(componentPattern, 'is not a component name'),
  annotations,
  from: z.object({
    kind: z.literal('DockerImage'),
    name: z.string().refine(tryReference, 'is not an image name'),
  }),
});
const imageStream = z.object({
  apiVersion: z.literal('image.openshift.io/v1'),
  kind: z.literal('ImageStream'),
  metadata: z.object({ name: z.string(), annotations }),
  spec: z.object({ tags: z.array(tag).max(maxComponents) }),
});

export type ImageStream = z.output<typeof imageStream>;
type Contents = Pick<Release, 'version' | 'images' | 'downloads' | 'openShift'>;

/** An error's message follows the release's name, and quotes nothing of the document. */
export function readImageReferences(document: unknown): Contents {
  const { data, error } = imageStream.safeParse(document);
  if (!data) {
    if (error.issues.some(({ code }) => code === 'too_big'))
      throw new Error(`it has over ${maxComponents} components`);
    const path = error.issues[0]?.path.filter(
      (part, index, all) => all[index - 1] !== 'annotations' && part !== '',
    );
    const where = path?.length ? `a bad or missing ${toDotPath(path)}` : 'no ImageStream';
    throw new Error(`its image-references has ${where}`);
  }
  const listed = imagesOf(data);
  if (isPayload(listed)) return readPayload(data, listed);
  const images = completeImages(listed);
  const version = versionOf(data, 'kube-apiserver');
  return { version, images, downloads: downloadsOf(data, version), ...originOf(data) };
}

function readPayload(stream: ImageStream, listed: Record<string, string>): Contents {
  const version = versionOf(stream, 'hyperkube');
  const { images, notRun } = translatePayload(listed, version);
  return {
    version,
    images: completeImages(images),
    downloads: downloadsOf(stream, version),
    openShift: { version: openShiftVersion(stream.metadata.name), notRun },
  };
}

/** What `imageReferences` recorded of a payload. */
function originOf({ metadata }: ImageStream): Pick<Release, 'openShift'> {
  const { [payloadAnnotations.version]: version, [payloadAnnotations.notRun]: list = '' } =
    metadata.annotations ?? {};
  const notRun = list.split(',', maxComponents).filter((name) => componentPattern.test(name));
  return version === undefined ? {} : { openShift: { version: openShiftVersion(version), notRun } };
}

function openShiftVersion(text: string): string {
  const version = semver.valid(text);
  if (!version) throw new Error('it names no version of OpenShift, such as 4.21.0');
  return version;
}

export function imageReferences({ version, images, downloads, openShift }: Contents): ImageStream {
  const files = Object.entries(downloads).flatMap(([architecture, each]) =>
    (['kubelet', 'cni'] as const).map(
      (file) =>
        [`${group}/${file}.${architecture}`, `${each[file].url}#sha256=${each[file].sha256}`] as const,
    ),
  );
  const origin = openShift && {
    [payloadAnnotations.version]: openShift.version,
    [payloadAnnotations.notRun]: openShift.notRun.join(','),
  };
  return {
    apiVersion: 'image.openshift.io/v1',
    kind: 'ImageStream',
    metadata: { name: version, annotations: { ...Object.fromEntries(files), ...origin } },
    spec: {
      tags: Object.entries(images)
        .toSorted(([a], [b]) => (a < b ? -1 : 1))
        .map(([name, image]) => ({
          name,
          ...(name === 'kube-apiserver' && {
            annotations: { [versionsAnnotation]: `kubernetes=${version}` },
          }),
          from: { kind: 'DockerImage', name: image },
        })),
    },
  };
}

function imagesOf({ spec }: ImageStream): Record<string, string> {
  const images = Object.fromEntries(spec.tags.map(({ name, from }) => [name, from.name]));
  if (Object.keys(images).length < spec.tags.length) throw new Error('it lists a component twice');
  return images;
}

/** An error names what every cluster needs and these lack. */
export function completeImages(images: Record<string, string>): Images {
  if (isComplete(images)) return images;
  const missing = coreComponents.filter((name) => !images[name]);
  throw new Error(`it lacks the component${missing.length > 1 ? 's' : ''} ${missing.join(', ')}`);
}

function isComplete(images: Record<string, string>): images is Images {
  return coreComponents.every((name) => images[name]);
}

function versionOf({ metadata, spec }: ImageStream, component: string): string {
  const versions = spec.tags.find(({ name }) => name === component)?.annotations?.[versionsAnnotation];
  const version = semver.parse(/(?:^|,)\s*kubernetes=([^,]+)/.exec(versions ?? '')?.[1] ?? metadata.name);
  if (version?.major === 1) return `1.${version.minor}.${version.patch}`;
  throw new Error(
    `it names no version of Kubernetes, such as 1.34.3, in metadata.name or in the annotation ${versionsAnnotation} of ${component}`,
  );
}

/** Reads `URL#sha256=HEX`. */
export function parseDownload(text: string): Download | undefined {
  const [, url, sha256] = downloadPattern.exec(text) ?? [];
  return url && sha256 ? { url, sha256 } : undefined;
}

function downloadsOf({ metadata }: ImageStream, version: string): Release['downloads'] {
  const download = (key: string): Download | undefined => {
    const value = metadata.annotations?.[key];
    if (value === undefined) return undefined;
    const parsed = parseDownload(value);
    if (!parsed) throw new Error(`its annotation ${key} is not of the form URL#sha256=HEX`);
    return parsed;
  };
  const downloads: Release['downloads'] = {};
  for (const architecture of architectures) {
    const known = findRelease(`kubernetes:${version}`)?.downloads[architecture];
    const kubelet = download(`${group}/kubelet.${architecture}`) ?? known?.kubelet;
    const cni = download(`${group}/cni.${architecture}`) ?? known?.cni;
    if (kubelet && cni) downloads[architecture] = { kubelet, cni };
  }
  return downloads;
}
