import type { ControlPlaneState } from '../api/control-plane-state.ts';
import type { HostedControlPlane, HostedControlPlaneSpec } from '../api/hosted-control-plane.ts';
import { annotations } from '../api/names.ts';
import { defaultAdvertiseAddress, defaultHostPrefix } from '../api/spec/networking.ts';
import { defaultClusterNetwork, defaultServiceNetwork } from '../api/values.ts';
import { findRelease, type Release } from '../release/releases.ts';
import type { Owner } from './ownership.ts';
import { endpointsOf, publishedServices, type Endpoint, type Endpoints } from './publishing.ts';

/** All that rendering may depend on: the spec and the state record, never a live object. */
export interface ControlPlane extends Required<Owner> {
  spec: HostedControlPlaneSpec;
  state: ControlPlaneState;
  release: Release;
  /** The last release to have run in full. What runs on nodes must not be newer than the API server. */
  nodeRelease: Release;
  ownImage: string;
  endpoints: Endpoints;
  network: Network;
}

interface Network {
  podCIDR: string;
  hostPrefix: number;
  serviceCIDR: string;
  builtin: boolean;
  allocateNodeCIDRs: boolean;
  /** What stands behind the `kubernetes` Service. */
  advertised: Endpoint;
  /** Where the API server's pod listens. */
  podPort: number;
}

export const pullSecretName = 'pull-secret';
export const pullSecretKey = '.dockerconfigjson';

export function ownerOf({ metadata, spec }: HostedControlPlane): Required<Owner> {
  return {
    cluster: metadata.annotations?.[annotations.cluster] ?? '',
    clusterID: spec.clusterID,
    namespace: metadata.namespace ?? '',
  };
}

/** Undefined until the state record has a release, an image and ports. */
export function controlPlaneOf(object: HostedControlPlane): ControlPlane | undefined {
  const { spec } = object;
  const state = object.status?.state;
  const release = findRelease(state?.release ?? '');
  const endpoints = endpointsOf(spec, state?.nodePorts);
  if (!state?.image || !release || !endpoints) return undefined;
  return {
    ...ownerOf(object),
    spec,
    state,
    release,
    nodeRelease: findRelease(object.status?.releaseImage ?? '') ?? release,
    ownImage: state.image,
    endpoints,
    network: networkOf(spec),
  };
}

function networkOf({ networking }: HostedControlPlaneSpec): Network {
  const [pods] = networking.clusterNetwork;
  const port = networking.apiServer?.port || publishedServices.APIServer.port;
  const builtin = networking.networkType === 'Builtin';
  return {
    podCIDR: pods?.cidr ?? defaultClusterNetwork,
    hostPrefix: pods?.hostPrefix || defaultHostPrefix,
    serviceCIDR: networking.serviceNetwork[0]?.cidr ?? defaultServiceNetwork,
    builtin,
    allocateNodeCIDRs: builtin || networking.allocateNodeCIDRs === 'Enabled',
    advertised: {
      host: networking.apiServer?.advertiseAddress || defaultAdvertiseAddress,
      port,
    },
    // Without privilege the pod cannot listen on 443.
    podPort: port < 1024 ? publishedServices.APIServer.port : port,
  };
}
