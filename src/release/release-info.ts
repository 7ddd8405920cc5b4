// A release as one document: what `oc adm release info -o json` prints, plus the manifests of networks.
import { gunzipSync, gzipSync } from 'node:zlib';
import * as z from 'zod';
import { messageOf } from '../kube/errors.ts';
import { parseYamlDocuments } from '../kube/yaml.ts';
import { digestPattern } from '../oci/reference.ts';
import { imageReferences, readImageReferences } from './image-references.ts';
import { tidyManifests } from './manifest-images.ts';
import { findRelease, releaseNameProblem, type Release } from './releases.ts';

/** The values of `networkType` whose manifests a release can carry. */
export const networkTypes = ['Calico', 'OVNKubernetes', 'Other'];

// It is kept in a ConfigMap.
const maxPackedBytes = 1000 << 10;

const releaseInfo = z.object({
  image: z.string(),
  digest: z.string().regex(digestPattern).optional(),
  references: z.unknown(),
  networkManifests: z
    .record(
      z.string().refine((type) => networkTypes.includes(type)),
      z.string().optional(),
    )
    .optional(),
});

export type ReleaseInfo = z.output<typeof releaseInfo>;

export function infoOf(release: Release): ReleaseInfo {
  const { name, digest, networkManifests } = release;
  return { image: name, digest, references: imageReferences(release), networkManifests };
}

/** For a document that `infoOf` made, whose manifests are tidy already. */
function restoreRelease({ image, digest, references, networkManifests }: ReleaseInfo): Release {
  return {
    name: image,
    ...(digest && { digest }),
    ...readImageReferences(references),
    ...(networkManifests && { networkManifests }),
  };
}

/** An error's message follows the release's name. */
export async function readRelease(info: ReleaseInfo): Promise<Release> {
  const release = restoreRelease({ ...info, networkManifests: undefined });
  for (const [type, text = ''] of Object.entries(info.networkManifests ?? {})) {
    const tidy = await tidyManifests(text).catch((cause: unknown) => {
      throw new Error(`its manifests for ${type} are malformed: ${messageOf(cause)}`, { cause });
    });
    release.networkManifests = { ...release.networkManifests, [type]: tidy };
  }
  if (packRelease(release).length > maxPackedBytes)
    throw new Error(`it is over ${maxPackedBytes >> 10} KiB when compressed, and so too large to store`);
  return release;
}

export function packRelease(release: Release): Buffer {
  return gzipSync(JSON.stringify(infoOf(release)));
}

export function unpackRelease(packed: Buffer): Release {
  const json = gunzipSync(packed, { maxOutputLength: 64 << 20 });
  return restoreRelease(releaseInfo.parse(JSON.parse(json.toString())));
}

/** The releases in a file for `--release-info`: JSON, or YAML with a document for each. */
export async function parseReleaseInfo(text: string): Promise<Release[]> {
  const documents = parseYamlDocuments(text);
  if (documents.length === 0) throw new Error('it holds no release');
  const releases: Release[] = [];
  for (const [index, document] of documents.entries()) {
    const { data } = releaseInfo.safeParse(document);
    if (!data?.references) {
      throw new Error(
        `document ${index + 1} is not a release with "image" and "references". Make one with: hypershift release info IMAGE -o yaml`,
      );
    }
    const problem = findRelease(data.image)
      ? `${data.image} is built in. Give "image" another name, such as example.com/release:1.`
      : releaseNameProblem(data.image);
    if (problem) throw new Error(`document ${index + 1}: ${problem}`);
    try {
      releases.push(await readRelease(data));
    } catch (cause) {
      throw new Error(`cannot use ${data.image}: ${messageOf(cause)}`, { cause });
    }
  }
  const twice = releases.find(({ name }, index) => releases.findIndex((each) => each.name === name) < index);
  if (twice) throw new Error(`it holds ${twice.name} twice`);
  return releases;
}
