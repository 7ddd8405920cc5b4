// What a cluster's platform makes of its spec: what is wrong, what it refers to, and what is not acted on.
import { readAnnotations } from '../api/annotation-settings.ts';
import type { HostedCluster } from '../api/hosted-cluster.ts';
import type { NodePool } from '../api/node-pool.ts';
import type { Problem } from '../api/syntax.ts';
import { unappliedClusterSettings } from '../api/unapplied-settings.ts';
import type { Reference } from '../control-plane/inputs.ts';
import { strayImages } from '../release/image-rewriting.ts';
import { konnectivityComponents } from '../release/konnectivity.ts';
import type { Release } from '../release/releases.ts';
import { infraIDProblems, upstreamAutoscalerSettings } from './cluster-api-programs.ts';
import { providerOf } from './cluster-api/providers.ts';
import { platformPrograms, withPlatformImages } from './parts.ts';
import type { PlatformSpec } from './platform.ts';
import { findPlatform } from './platforms.ts';

export function platformProblems(spec: PlatformSpec): Problem[] {
  return [
    ...(findPlatform(spec.platform.type)?.problems?.(spec) ?? []),
    ...(providerOf({ spec }) ? infraIDProblems(spec.infraID) : []),
  ];
}

export function poolPlatformProblems({ spec }: NodePool, cluster: PlatformSpec | undefined): Problem[] {
  if (cluster?.platform.type !== spec.platform.type) return [];
  return findPlatform(spec.platform.type)?.poolProblems?.(spec, cluster) ?? [];
}

export function platformReferences(spec: PlatformSpec): Reference[] {
  return findPlatform(spec.platform.type)?.references?.(spec) ?? [];
}

/** The API's list, made true for the platform and, once that has been read, the release. */
export function unappliedOnPlatform(cluster: HostedCluster, release: Release | undefined): string[] {
  const spec = { ...cluster.spec, controlPlane: readAnnotations(cluster).controlPlane };
  const platform = findPlatform(spec.platform.type);
  const foreign = (['aws', 'ibmcloud'] as const).filter(
    (block) => block !== platform?.block && Object.keys(spec.platform[block] ?? {}).length > 0,
  );
  const isIdle = release && !platformPrograms(spec, release).cloudController;
  const strays = release ? strayImages(withPlatformImages(spec, release), spec.controlPlane?.images) : [];
  const alsoApplied = providerOf(cluster) ? upstreamAutoscalerSettings : [];
  return [
    ...unappliedClusterSettings(cluster).filter((path) => !alsoApplied.includes(path)),
    ...foreign.map((block) => `spec.platform.${block}`),
    ...(platform?.unapplied?.(spec) ?? []),
    ...((isIdle && platform?.cloudController?.onlyUserOf?.(spec)) || []),
    ...strays.map((name) => `the image for ${JSON.stringify(name)} (${whyStray(name)})`),
  ];
}

function whyStray(component: string): string {
  return Object.values(konnectivityComponents).includes(component)
    ? 'Konnectivity needs an image for both its server and its agent'
    : 'the release has no such component';
}
