import { isIP } from 'node:net';
import ipaddr from 'ipaddr.js';
import { canonicalAddress, cidrContains, familyOf, nthAddress, prefixLength } from '../../api/addresses.ts';
import type { Node } from '../../kube/resources.ts';

/** A node as the overlay sees it. Each list has at most one entry of each IP family, the primary family's first. */
export interface Peer {
  addresses: [string, ...string[]];
  podCIDRs: [string, ...string[]];
}

export interface Topology {
  self: Peer;
  others: Peer[];
}

/** Undefined until this node has an address and a pod range. */
export function topologyOf(nodes: Node[], selfName: string, clusterCIDRs: string[]): Topology | undefined {
  const own = nodes.find(({ metadata }) => metadata.name === selfName);
  const self = own && peerOf(own, clusterCIDRs);
  if (!self) return undefined;

  // A node may register with ranges of its own choosing. All that are allocated in a family have one size, so
  // ranges of that size overlap only by being equal, and then the older node keeps its range.
  const taken = new Set(self.podCIDRs);
  const isFree = (cidr: string): boolean => {
    const ours = inFamilyOf(cidr, self.podCIDRs);
    return ours !== undefined && prefixLength(ours) === prefixLength(cidr) && !taken.has(cidr);
  };
  const others: Peer[] = [];
  for (const node of nodes.toSorted((a, b) => age(a).localeCompare(age(b)))) {
    const peer = peerOf(node, clusterCIDRs);
    if (!peer || !isFree(peer.podCIDRs[0])) continue;
    const [first, ...rest] = peer.podCIDRs;
    const podCIDRs: Peer['podCIDRs'] = [first, ...rest.filter(isFree)];
    for (const cidr of podCIDRs) taken.add(cidr);
    others.push({ ...peer, podCIDRs });
  }
  return { self, others };
}

export function inFamilyOf(model: string, candidates: string[]): string | undefined {
  return candidates.find((each) => familyOf(each) === familyOf(model));
}

function age({ metadata }: Node): string {
  return `${metadata.creationTimestamp} ${metadata.name}`;
}

// These values go into `ip` and `nft` scripts, where one bad line stops the rest, so only plain, exact ones pass.
function peerOf(node: Node, clusterCIDRs: string[]): Peer | undefined {
  const internal = (node.status?.addresses ?? [])
    .filter(({ type, address }) => type === 'InternalIP' && isIP(address) && !address.includes('%'))
    .map(({ address }) => canonicalAddress(address));
  const families = new Set([...clusterCIDRs, ...internal].map(familyOf));
  const [address, ...addresses] = [...families].flatMap(
    (family) => internal.find((each) => familyOf(each) === family) ?? [],
  );
  // A node that joined before the cluster's second range was in use has only the first.
  const [podCIDR, ...podCIDRs] = clusterCIDRs.map((clusterCIDR) =>
    node.spec?.podCIDRs?.find((cidr) => isExactlyIn(clusterCIDR, cidr)),
  );
  if (!address || !podCIDR) return undefined;
  return {
    addresses: [address, ...addresses],
    podCIDRs: [podCIDR, ...podCIDRs.filter((cidr) => cidr !== undefined)],
  };
}

function isExactlyIn(clusterCIDR: string, cidr: string): boolean {
  if (!ipaddr.isValidCIDR(cidr)) return false;
  const start = nthAddress(cidr, 0);
  return cidr === `${start}/${prefixLength(cidr)}` && cidrContains(clusterCIDR, start);
}
