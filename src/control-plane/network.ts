import type { HostedControlPlaneSpec } from '../api/hosted-control-plane.ts';
import { defaultAdvertiseAddress, defaultHostPrefix } from '../api/spec/networking.ts';
import { defaultClusterNetwork, defaultServiceNetwork } from '../api/values.ts';
import { publishedServices, type Endpoint } from './publishing.ts';

export interface Network {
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

export function networkOf({ networking }: HostedControlPlaneSpec): Network {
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
