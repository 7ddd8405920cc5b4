import type { HostedControlPlaneSpec } from '../api/hosted-control-plane.ts';
import { formatReference, isRepositoryPrefix, tryReference } from '../oci/reference.ts';
import { konnectivityComponents, konnectivityImages } from './konnectivity.ts';
import { replaceImages } from './manifest-images.ts';
import { ownComponent, type Release, restoreImages } from './releases.ts';

/** One entry of the operator's `--registry-overrides`. */
export interface RegistryOverride {
  source: string;
  target: string;
}

export interface Locations {
  registryOverrides: RegistryOverride[];
  imageContentSources?: HostedControlPlaneSpec['imageContentSources'];
}

export interface ImageSettings {
  spec: Pick<HostedControlPlaneSpec, 'controlPlane' | 'imageContentSources'>;
  /** Our image, unless the release or the spec names another. */
  ownImage: string;
  registryOverrides: RegistryOverride[];
}

/** Reads `SOURCE=TARGET,…`. */
export function parseRegistryOverrides(text: string): RegistryOverride[] {
  // Upstream's installer writes "=" for none.
  const entries = text
    .split(',')
    .map((entry) => entry.trim())
    .filter((entry) => entry !== '' && entry !== '=');
  const overrides = entries.map((entry) => {
    const [source = '', target = '', ...rest] = entry
      .split('=')
      .map((part) => part.trim().replace(/\/$/, ''));
    if (rest.length === 0 && isRepositoryPrefix(source) && isRepositoryPrefix(target))
      return { source, target };
    throw new Error(
      `${JSON.stringify(entry)} is not SOURCE=TARGET, where each is a registry with an optional path, as in registry.k8s.io=mirror.example.com/k8s`,
    );
  });
  const twice = overrides.find(
    ({ source }, index) => overrides.findIndex((each) => each.source === source) < index,
  );
  if (twice) throw new Error(`${twice.source} is given twice`);
  return overrides;
}

/** The names under which an image is looked for, in order: its mirrors, then itself. */
export function locationsOf(
  image: string,
  { registryOverrides, imageContentSources = [] }: Locations,
): [string, ...string[]] {
  const overrides = registryOverrides.map(({ source, target }) => ({ source, mirrors: [target] }));
  const [overridden = image] = moved(image, overrides);
  const [first, ...rest] = moved(overridden, imageContentSources);
  return first ? [first, ...rest, overridden] : [overridden];
}

/** The images as they are applied. */
export function rewriteImages(
  release: Release,
  { spec, ownImage, registryOverrides }: ImageSettings,
): { release: Release; ownImage: string } {
  const locate = (image: string): string =>
    locationsOf(image, { registryOverrides, imageContentSources: spec.imageContentSources })[0];
  const chosen: Release['images'] = {
    ...restoreImages(release),
    ...release.images,
    ...spec.controlPlane?.images,
  };
  const images = { ...chosen };
  for (const [component, image] of Object.entries(chosen)) images[component] = locate(image);

  const members = new Map(
    Object.entries(release.images).map(([component, image]) => [image, images[component]]),
  );
  const networks = Object.entries(release.networkManifests ?? {}).map(
    ([type, text = '']) =>
      [type, replaceImages(text, (image) => members.get(image) ?? locate(image))] as const,
  );
  return {
    release: {
      ...release,
      images,
      ...(networks.length > 0 && { networkManifests: Object.fromEntries(networks) }),
    },
    ownImage: images[ownComponent] ?? locate(ownImage),
  };
}

/** The components that a spec names an image for, and that nothing runs. */
export function strayImages(release: Release, chosen: Record<string, string> = {}): string[] {
  const hasBothEnds = konnectivityImages({ ...release.images, ...chosen }) !== undefined;
  const optional = [ownComponent, 'etcdutl', ...(hasBothEnds ? Object.values(konnectivityComponents) : [])];
  return Object.keys(chosen).filter(
    (name) => !optional.includes(name) && !Object.hasOwn(release.images, name),
  );
}

/** The image under each mirror of the source that matches most of its name. */
function moved(image: string, rules: NonNullable<Locations['imageContentSources']>): string[] {
  const reference = rules.length > 0 ? tryReference(image) : undefined;
  if (!reference) return [];
  const name = `${reference.registry}/${reference.repository}`;
  const matching = rules.filter(({ source, mirrors }) => {
    const matches = source.startsWith('*.')
      ? reference.registry.endsWith(source.slice(1))
      : `${name}/`.startsWith(`${source}/`);
    return matches && mirrors?.length;
  });
  const rank = (source: string): number => source.replace(/^\*/, '').length;
  const best = matching.map(({ source }) => source).toSorted((a, b) => rank(b) - rank(a))[0] ?? '';
  const mirrors = matching.filter(({ source }) => source === best).flatMap((rule) => rule.mirrors ?? []);
  const rest = formatReference(reference).slice((best.startsWith('*.') ? reference.registry : best).length);
  return [...new Set(mirrors)].map((mirror) => mirror + rest);
}
