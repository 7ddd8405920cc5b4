// A pod whose image name is malformed never starts, and by then its predecessor may be gone.
import { messageOf } from '../kube/errors.ts';
import { isRepositoryPrefix, parseReference } from '../oci/reference.ts';
import type { HostedClusterSpec } from './hosted-cluster.ts';
import { problemsAt, type Problem } from './syntax.ts';

export const notAPrefix = 'must be a registry with an optional path, as in mirror.example.com:5000/k8s';

export function imageNameProblem(image: string): string | undefined {
  try {
    parseReference(image);
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}

export function imageProblems({ controlPlane, imageContentSources = [] }: HostedClusterSpec): Problem[] {
  return [
    ...Object.entries(controlPlane?.images ?? {}).flatMap(([component, image]) =>
      problemsAt(`spec.controlPlane.images[${JSON.stringify(component)}]`, imageNameProblem(image)),
    ),
    ...imageContentSources.flatMap(({ source, mirrors = [] }, index) => {
      const path = `spec.imageContentSources[${index}]`;
      return [
        ...problemsAt(`${path}.source`, !isSource(source) && `${notAPrefix}, or like *.example.com`),
        ...mirrors.flatMap((mirror, place) =>
          problemsAt(`${path}.mirrors[${place}]`, !isRepositoryPrefix(mirror) && notAPrefix),
        ),
      ];
    }),
  ];
}

export function isSource(source: string): boolean {
  return isRepositoryPrefix(source.replace(/^\*(?=\.[^/]+$)/, 'any'));
}
