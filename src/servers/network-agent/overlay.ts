// The Builtin network as text for `ip -batch`, `nft -f` and the CNI plug-ins.
import type { Peer, Topology } from './topology.ts';

export const device = 'hs-vxlan';
const port = 4789;
// The outer IPv4, UDP and VXLAN headers, and the inner Ethernet header.
export const overhead = 20 + 8 + 8 + 14;

// With `external`, each route names its own remote end, so there is no forwarding database to keep.
export const createDevice = `link add ${device} type vxlan dstport ${port} external nolearning`;

/** A node's end of the overlay is the first address of its pod range, which no pod is given. */
function gatewayOf({ podCIDR }: Peer): string {
  return podCIDR.slice(0, podCIDR.indexOf('/'));
}

// Derived, so that nodes need no channel to tell each other.
function macOf(peer: Peer): string {
  const octets = gatewayOf(peer).split('.');
  return ['02', '68', ...octets.map((octet) => Number(octet).toString(16).padStart(2, '0'))].join(':');
}

export interface DeviceState {
  mac: string;
  addresses: string[];
  gateways: string[];
}

export function routeCommands({ self, others }: Topology, mtu: number, current: DeviceState): string[] {
  const wanted = new Set(others.map(gatewayOf));
  const own = gatewayOf(self);
  return [
    // Setting the MAC flushes the neighbours even when it does not change.
    ...(current.mac === macOf(self) ? [] : [`link set ${device} address ${macOf(self)}`]),
    `link set ${device} mtu ${mtu} up`,
    `address replace ${own}/32 dev ${device}`,
    ...current.addresses.filter((old) => old !== own).map((old) => `address delete ${old}/32 dev ${device}`),
    ...current.gateways
      .filter((old) => !wanted.has(old))
      .flatMap((old) => [
        `route flush via ${old} dev ${device}`,
        `neighbour flush to ${old} dev ${device} nud all`,
      ]),
    ...others.flatMap((peer) => [
      `neighbour replace ${gatewayOf(peer)} lladdr ${macOf(peer)} dev ${device} nud permanent`,
      `route replace ${peer.podCIDR} encap ip id 1 dst ${peer.address} via ${gatewayOf(peer)} dev ${device} onlink`,
    ]),
  ];
}

/** Replaces our table in one transaction. */
export function firewallRules({ others }: Topology, clusterCIDR: string): string {
  const addresses = [...new Set(others.map(({ address }) => address))];
  const strangers = addresses.length > 0 ? `ip saddr != { ${addresses.join(', ')} } ` : '';
  return `table ip hypershift-network
delete table ip hypershift-network
table ip hypershift-network {
  chain input {
    type filter hook input priority filter
    udp dport ${port} ${strangers}drop comment "VXLAN has no authentication, so only nodes may send it"
  }
  chain forward {
    type filter hook forward priority filter
    ip saddr ${clusterCIDR} ip daddr != ${clusterCIDR} udp dport ${port} drop comment "masquerading would pass a pod off as its node"
  }
  chain postrouting {
    type nat hook postrouting priority srcnat
    ip saddr ${clusterCIDR} ip daddr != ${clusterCIDR} masquerade fully-random
  }
}
`;
}

export function cniConfig(self: Peer, mtu: number): string {
  const plugins = [
    {
      type: 'bridge',
      bridge: 'hs-pods',
      mtu,
      isDefaultGateway: true,
      hairpinMode: true,
      // A node that registers again gets another range.
      forceAddress: true,
      // Under /run, so that a reboot frees the addresses of the pods that it ended.
      ipam: { type: 'host-local', ranges: [[{ subnet: self.podCIDR }]], dataDir: '/run/hypershift/ipam' },
    },
    { type: 'portmap', capabilities: { portMappings: true } },
  ];
  return `${JSON.stringify({ cniVersion: '1.0.0', name: 'hypershift', plugins }, undefined, 2)}\n`;
}
