import type { ControlPlaneState } from '../api/control-plane-state.ts';
import type { HostedCluster } from '../api/hosted-cluster.ts';
import type { HostedControlPlane, HostedControlPlaneSpec } from '../api/hosted-control-plane.ts';
import { annotations } from '../api/names.ts';
import { shardLabelOf } from '../api/shard.ts';
import type { DialRanges } from '../kube/dialler.ts';
import { rewriteImages, type RegistryOverride } from '../release/image-rewriting.ts';
import type { Release } from '../release/releases.ts';
import { wantedKeys } from './encryption/keys.ts';
import { type Provider, providersOf } from './encryption/providers.ts';
import { inputsOf, type Inputs } from './inputs.ts';
import type { FindSecret } from './keys.ts';
import type { Management } from './management.ts';
import { networkOf, type Network } from './network.ts';
import type { PlacedOwner } from './ownership.ts';
import type { PlatformParts } from './platform-parts.ts';
import { endpointsOf, type Endpoints, type Publication } from './publishing.ts';

/** All that rendering may depend on: the spec, what it refers to and the state record, never a workload. */
export interface ControlPlane extends PlacedOwner {
  spec: HostedControlPlaneSpec;
  state: ControlPlaneState;
  release: Release;
  /** The last release to have run in full. What runs on nodes must not be newer than the API server. */
  nodeRelease: Release;
  ownImage: string;
  endpoints: Endpoints;
  network: Network;
  inputs: Inputs;
  platform: PlatformParts;
  /** Throws if a key that data may be under is lost. */
  encryptionProviders: () => Provider[];
  /** The operator's, for the pods that dial an address from the spec. */
  dialRanges: DialRanges;
  management: Management;
}

/** Where the names in a HostedControlPlane are looked up. */
export interface Sources {
  findRelease: (name: string) => Release | undefined;
  findSecret: FindSecret;
  platformParts: (controlPlane: Pick<ControlPlane, 'spec' | 'inputs' | 'namespace'>) => PlatformParts;
  registryOverrides: RegistryOverride[];
  dialRanges: DialRanges;
  management: Management;
}

export const pullSecretName = 'pull-secret';
export const pullSecretKey = '.dockerconfigjson';

export function ownerOf({ metadata, spec }: HostedControlPlane): PlacedOwner {
  return {
    cluster: metadata.annotations?.[annotations.cluster] ?? '',
    clusterID: spec.clusterID,
    shard: shardLabelOf({ metadata }),
    namespace: metadata.namespace ?? '',
  };
}

export function publicationOf(
  { metadata, spec, status }: HostedControlPlane | HostedCluster,
  state = status?.state,
): Publication {
  return { name: metadata.name, spec, state: state ?? {} };
}

/** Undefined until the state record has a release, an image and addresses, and every input has been copied. */
export function controlPlaneOf(object: HostedControlPlane, sources: Sources): ControlPlane | undefined {
  const { spec } = object;
  const { findRelease, findSecret, platformParts, registryOverrides, dialRanges, management } = sources;
  const state = object.status?.state;
  const release = findRelease(state?.release ?? '');
  const endpoints = endpointsOf(publicationOf(object));
  const inputs = inputsOf(spec, findSecret);
  if (!state?.image || !release || !endpoints || !inputs) return undefined;
  const images = { spec, ownImage: state.image, registryOverrides };
  const owner = ownerOf(object);
  return {
    ...owner,
    ...rewriteImages(release, images),
    nodeRelease: rewriteImages(findRelease(object.status?.releaseImage ?? '') ?? release, images).release,
    spec,
    state,
    endpoints,
    network: networkOf(spec),
    inputs,
    platform: platformParts({ spec, inputs, namespace: owner.namespace }),
    encryptionProviders: () => providersOf(state.encryption, wantedKeys(spec, inputs), findSecret),
    dialRanges,
    management,
  };
}
