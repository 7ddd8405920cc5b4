import { konnectivityImages } from '../release/konnectivity.ts';
import { imagesIn } from '../release/manifest-images.ts';
import type { Release } from '../release/releases.ts';
import type { ControlPlane } from './control-plane.ts';

const onNodes = ['kube-proxy', 'coredns', 'haproxy', 'pause'] as const;

/** The exact names of what we run in a hosted cluster at a release. No rule applies to them. */
export function systemImages(
  { spec, ownImage }: Pick<ControlPlane, 'spec' | 'ownImage'>,
  release: Release,
): string[] {
  const network = release.networkManifests?.[spec.networking.networkType] ?? '';
  const agent = konnectivityImages(release.images)?.agent;
  return [
    ...new Set([
      ownImage,
      ...(agent ? [agent] : []),
      ...onNodes.map((name) => release.images[name]),
      ...imagesIn(network),
    ]),
  ];
}
