// What a cluster's platform adds to its control plane.
import type { HostedControlPlaneSpec } from '../api/hosted-control-plane.ts';
import type { ControlPlane } from '../control-plane/control-plane.ts';
import type { PlatformParts } from '../control-plane/platform-parts.ts';
import type { Release } from '../release/releases.ts';
import { clusterApiImages, clusterApiParts } from './cluster-api-programs.ts';
import { providerOf } from './cluster-api/providers.ts';
import type { PlatformSpec } from './platform.ts';
import { findPlatform } from './platforms.ts';

/** The release with an image for each of the platform's programs that has one, from the spec or by default. */
export function withPlatformImages(spec: PlatformSpec, release: Release): Release {
  const { cloudController } = findPlatform(spec.platform.type) ?? {};
  const provider = providerOf({ spec });
  const images = provider ? clusterApiImages(provider, release.version) : {};
  if (cloudController) {
    const { image, defaultImage } = cloudController;
    const found = spec.controlPlane?.images?.[image] ?? defaultImage?.(release.version);
    if (found) images[image] = found;
  }
  return { ...release, images: { ...images, ...release.images } };
}

/** What must be given before the platform's cloud controller can run. Undefined if the platform has none. */
export function cloudControllerNeeds(spec: PlatformSpec, release: Release): string[] | undefined {
  const { cloudController } = findPlatform(spec.platform.type) ?? {};
  if (!cloudController) return undefined;
  const { image, lacks } = cloudController;
  const hasImage = image in withPlatformImages(spec, release).images;
  return [
    ...(hasImage ? [] : [`the image ${image} in the release or in spec.controlPlane.images`]),
    ...(lacks?.(spec) ?? []),
  ];
}

/** Which of the platform's programs run, for the HostedControlPlane's spec. */
export function platformPrograms(
  spec: PlatformSpec,
  release: Release,
): Pick<HostedControlPlaneSpec, 'cloudController' | 'clusterAPI'> {
  return {
    cloudController: cloudControllerNeeds(spec, release)?.length === 0 || undefined,
    clusterAPI: providerOf({ spec }) && true,
  };
}

export function platformParts(
  controlPlane: Pick<ControlPlane, 'spec' | 'inputs' | 'namespace'>,
): PlatformParts {
  const { spec, inputs } = controlPlane;
  const provider = spec.clusterAPI ? providerOf(controlPlane) : undefined;
  const platform = findPlatform(spec.platform.type);
  const cloudController = spec.cloudController ? platform?.cloudController : undefined;
  return {
    externalCloudProvider: platform?.externalCloudProvider ?? false,
    cloudController: cloudController && {
      image: cloudController.image,
      ...cloudController.program(spec, inputs),
    },
    clusterApi: provider && clusterApiParts(provider, controlPlane),
    description: platform?.description?.(spec),
    guestObjects: platform?.guestObjects?.(spec),
  };
}
