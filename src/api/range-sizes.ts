// How large the ranges for pods and Services may be. Kubernetes' programs exit at start on any other size.
import { familyOf, prefixLength } from './addresses.ts';
import type { HostedClusterSpec } from './hosted-cluster.ts';
import { defaultHostPrefix } from './spec/networking.ts';

type Networking = HostedClusterSpec['networking'];
type Entry = Networking['clusterNetwork'][number];

const addressBits = { IPv4: 32, IPv6: 128 };

export function hostPrefixOf({ cidr, hostPrefix }: Entry): number {
  return hostPrefix || defaultHostPrefix[familyOf(cidr)];
}

/** Whether the controller manager gives each node a pod range. Calico and OVN-Kubernetes do that themselves. */
export function allocatesNodeRanges({ networkType, allocateNodeCIDRs }: Networking): boolean {
  return networkType === 'Builtin' || allocateNodeCIDRs === 'Enabled';
}

function podSizeProblem(entry: Entry): string | undefined {
  const { cidr } = entry;
  const hostPrefix = hostPrefixOf(entry);
  const longest = addressBits[familyOf(cidr)] - 2;
  if (hostPrefix > longest)
    return `a hostPrefix of ${hostPrefix} leaves a node no address for pods; use at most ${longest}`;
  if (hostPrefix < prefixLength(cidr))
    return `${cidr} is smaller than the /${hostPrefix} that each node gets; widen it, or raise hostPrefix`;
  if (familyOf(cidr) === 'IPv6' && hostPrefix - prefixLength(cidr) > 16)
    return `${cidr} holds more than 65536 ranges of /${hostPrefix}, the controller manager's limit; narrow it to /${hostPrefix - 16}, or lower hostPrefix`;
  return undefined;
}

// Up to 1.33 the API server refuses a larger range. A smaller one lacks the tenth address, which is for DNS.
function serviceSizeProblem({ cidr }: Entry): string | undefined {
  const bits = addressBits[familyOf(cidr)];
  const [shortest, longest] = [bits - 20, bits - 4];
  return prefixLength(cidr) < shortest || prefixLength(cidr) > longest
    ? `${cidr} must have a prefix length from ${shortest} to ${longest}`
    : undefined;
}

export const sizeProblems = { clusterNetwork: podSizeProblem, serviceNetwork: serviceSizeProblem };

/**
 * Clusters were once accepted with a second range of any size, and ranges are immutable. Such a cluster
 * runs on its first range alone.
 */
export function usableRanges(networking: Networking, network: keyof typeof sizeProblems): Entry[] {
  return networking[network].filter((entry, index) => index === 0 || !sizeProblems[network](entry));
}

/** The paths of the ranges that `usableRanges` leaves out. */
export function unusableRanges(networking: Networking): string[] {
  return (['clusterNetwork', 'serviceNetwork'] as const)
    .filter((network) => usableRanges(networking, network).length < networking[network].length)
    .map((network) => `spec.networking.${network}[1]`);
}
