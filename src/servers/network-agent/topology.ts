import { isIPv4 } from 'node:net';
import ipaddr from 'ipaddr.js';
import { cidrContains } from '../../api/addresses.ts';
import type { Node } from '../../kube/resources.ts';

/** A node as the overlay sees it. */
export interface Peer {
  address: string;
  podCIDR: string;
}

export interface Topology {
  self: Peer;
  others: Peer[];
}

/** Undefined until this node has an address and a pod range. */
export function topologyOf(nodes: Node[], selfName: string, clusterCIDR: string): Topology | undefined {
  const own = nodes.find(({ metadata }) => metadata.name === selfName);
  const self = own && peerOf(own, clusterCIDR);
  if (!self) return undefined;

  // A node may register with a range of its own choosing. All that are allocated have one size, so ranges of
  // that size overlap only by being equal, and then the older node keeps its range.
  const byRange = new Map([[self.podCIDR, self]]);
  for (const node of nodes.toSorted((a, b) => age(a).localeCompare(age(b)))) {
    const peer = peerOf(node, clusterCIDR);
    if (peer && prefixLength(peer.podCIDR) === prefixLength(self.podCIDR) && !byRange.has(peer.podCIDR))
      byRange.set(peer.podCIDR, peer);
  }
  return { self, others: [...byRange.values()].filter((peer) => peer !== self) };
}

function age({ metadata }: Node): string {
  return `${metadata.creationTimestamp} ${metadata.name}`;
}

function prefixLength(cidr: string): string | undefined {
  return cidr.split('/')[1];
}

// These values go into `ip` and `nft` scripts, where one bad line stops the rest, so only plain, exact ones pass.
function peerOf(node: Node, clusterCIDR: string): Peer | undefined {
  const address = node.status?.addresses?.find(
    (entry) => entry.type === 'InternalIP' && isIPv4(entry.address),
  )?.address;
  const podCIDR = node.spec?.podCIDR ?? '';
  if (!address || !ipaddr.IPv4.isValidCIDR(podCIDR)) return undefined;
  const network = ipaddr.IPv4.networkAddressFromCIDR(podCIDR).toString();
  const exact = podCIDR === `${network}/${Number(prefixLength(podCIDR))}`;
  return exact && cidrContains(clusterCIDR, network) ? { address, podCIDR } : undefined;
}
