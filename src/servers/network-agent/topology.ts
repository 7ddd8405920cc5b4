import { isIPv4 } from 'node:net';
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
  let self: Peer | undefined;
  const others: Peer[] = [];
  for (const node of nodes) {
    const peer = peerOf(node, clusterCIDR);
    if (node.metadata.name === selfName) self = peer;
    else if (peer) others.push(peer);
  }
  return self && { self, others: others.toSorted((a, b) => a.podCIDR.localeCompare(b.podCIDR)) };
}

// These values go into `ip` and `nft` scripts, and nodes write them, so only plain addresses pass.
function peerOf(node: Node, clusterCIDR: string): Peer | undefined {
  const address = node.status?.addresses?.find(
    (entry) => entry.type === 'InternalIP' && isIPv4(entry.address),
  )?.address;
  const podCIDR = node.spec?.podCIDR ?? '';
  const [, network = '', bits] = /^([\d.]+)\/(\d{1,2})$/.exec(podCIDR) ?? [];
  const inside =
    isIPv4(network) &&
    cidrContains(clusterCIDR, network) &&
    Number(bits) >= Number(clusterCIDR.split('/')[1]);
  return address && inside ? { address, podCIDR } : undefined;
}
