import { canonicalAddress, canonicalCIDR, familyOf } from '../api/addresses.ts';
import type { HostedControlPlaneSpec } from '../api/hosted-control-plane.ts';
import { allocatesNodeRanges, hostPrefixOf, usableRanges } from '../api/range-sizes.ts';
import { defaultAdvertiseAddress } from '../api/spec/networking.ts';
import { defaultServiceNetwork } from '../api/values.ts';
import { publishedServices, type Endpoint } from './publishing.ts';

/** The first range for pods and the first for Services are of the cluster's primary IP family. */
export interface Network {
  podRanges: { cidr: string; hostPrefix: number }[];
  serviceCIDRs: string[];
  machineCIDRs: string[];
  /** The first of `serviceCIDRs`, which holds the Services of the API server and of DNS. */
  serviceCIDR: string;
  builtin: boolean;
  allocateNodeCIDRs: boolean;
  /** What stands behind the `kubernetes` Service. */
  advertised: Endpoint;
  /** Where the API server's pod listens. */
  podPort: number;
}

export function networkOf({ networking }: Pick<HostedControlPlaneSpec, 'networking'>): Network {
  const serviceCIDRs = usableRanges(networking, 'serviceNetwork').map(({ cidr }) => canonicalCIDR(cidr));
  const [serviceCIDR = defaultServiceNetwork] = serviceCIDRs;
  const address = networking.apiServer?.advertiseAddress || defaultAdvertiseAddress[familyOf(serviceCIDR)];
  const port = networking.apiServer?.port || publishedServices.APIServer.port;
  return {
    podRanges: usableRanges(networking, 'clusterNetwork').map((entry) => ({
      cidr: canonicalCIDR(entry.cidr),
      hostPrefix: hostPrefixOf(entry),
    })),
    serviceCIDRs,
    machineCIDRs: (networking.machineNetwork ?? []).map(({ cidr }) => canonicalCIDR(cidr)),
    serviceCIDR,
    builtin: networking.networkType === 'Builtin',
    allocateNodeCIDRs: allocatesNodeRanges(networking),
    advertised: { host: canonicalAddress(address), port },
    // Without privilege the pod cannot listen on 443.
    podPort: port < 1024 ? publishedServices.APIServer.port : port,
  };
}
