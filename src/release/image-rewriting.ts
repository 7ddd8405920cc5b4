import type { HostedControlPlaneSpec } from '../api/hosted-control-plane.ts';
import type { Release } from './releases.ts';

/** One entry of the operator's `--registry-overrides`. */
export interface RegistryOverride {
  source: string;
  target: string;
}

export interface ImageSettings {
  spec: Pick<HostedControlPlaneSpec, 'controlPlane' | 'imageContentSources'>;
  /** Our image, unless the release or the spec names another. */
  ownImage: string;
  registryOverrides: RegistryOverride[];
}

/** The images as they are applied. */
export function rewriteImages(
  release: Release,
  { ownImage }: ImageSettings,
): { release: Release; ownImage: string } {
  return { release, ownImage };
}
