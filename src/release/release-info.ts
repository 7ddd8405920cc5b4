// A release as one document: what `oc adm release info -o json` prints, plus the manifests of networks.
import { z } from 'zod';
import { messageOf } from '../kube/errors.ts';
import { parseYamlDocuments } from '../kube/yaml.ts';
import { digestPattern } from '../oci/reference.ts';
import { imageReferences, readImageReferences } from './image-references.ts';
import { tidyManifests } from './manifest-images.ts';
import { findRelease, releaseNameProblem, type Release } from './releases.ts';

/** The values of `networkType` whose manifests a release can carry. */
export const networkTypes = ['Calico', 'OVNKubernetes', 'Other'];

export const releaseInfo = z.object({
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
export function restoreRelease({ image, digest, references, networkManifests }: ReleaseInfo): Release {
  return {
    name: image,
    ...(digest && { digest }),
    ...readImageReferences(references),
    ...(networkManifests && { networkManifests }),
  };
}

/** An error's message follows the release's name. */
export function readRelease(info: ReleaseInfo): Release {
  const release = restoreRelease({ ...info, networkManifests: undefined });
  const networks = Object.entries(info.networkManifests ?? {}).map(([type, text = '']) => {
    try {
      return [type, tidyManifests(text)] as const;
    } catch (cause) {
      throw new Error(`its manifests for ${type} are malformed: ${messageOf(cause)}`, { cause });
    }
  });
  return networks.length > 0 ? { ...release, networkManifests: Object.fromEntries(networks) } : release;
}

/** The releases in a file for `--release-info`: JSON, or YAML with a document for each. */
export function parseReleaseInfo(text: string): Release[] {
  const documents = parseYamlDocuments(text);
  if (documents.length === 0) throw new Error('it holds no release');
  const releases = documents.map((document, index) => {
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
      return readRelease(data);
    } catch (cause) {
      throw new Error(`cannot use ${data.image}: ${messageOf(cause)}`, { cause });
    }
  });
  const twice = releases.find(({ name }, index) => releases.findIndex((each) => each.name === name) < index);
  if (twice) throw new Error(`it holds ${twice.name} twice`);
  return releases;
}
