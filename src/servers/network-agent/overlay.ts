// The VXLAN device and its routes, as text for `ip -batch`.
import ipaddr from 'ipaddr.js';
import { familyOf, nthAddress, prefixLength, startOf } from '../../api/addresses.ts';
import { inFamilyOf, type Peer, type Topology } from './topology.ts';

export const device = 'hs-vxlan';
export const port = 4789;

// With `external`, each route names its own remote end, so there is no forwarding database to keep.
export const createDevice = `link add ${device} type vxlan dstport ${port} external nolearning`;

/** The outer IP, UDP and VXLAN headers, and the inner Ethernet header. */
export function overheadOf({ addresses: [address] }: Peer): number {
  return (familyOf(address) === 'IPv4' ? 20 : 40) + 8 + 8 + 14;
}

/**
 * A node's end of the overlay is an address of its pod range that no pod is given. In IPv6 the first one is
 * every router's anycast address, so the overlay shares the second with the bridge.
 */
export function gatewayOf(podCIDR: string): string {
  return nthAddress(podCIDR, familyOf(podCIDR) === 'IPv4' ? 0 : 1);
}

// Derived, so that nodes need no channel to tell each other: from the 32 bits in which their first ranges differ.
function macOf({ podCIDRs: [cidr] }: Peer): string {
  const start = BigInt(`0x${Buffer.from(ipaddr.parse(startOf(cidr)).toByteArray()).toString('hex')}`);
  const bits = familyOf(cidr) === 'IPv4' ? start : start >> BigInt(128 - prefixLength(cidr));
  return `0268${BigInt.asUintN(32, bits).toString(16).padStart(8, '0')}`.replace(/..(?!$)/g, '$&:');
}

/** Both families of pods' traffic travel over the first family in which both nodes have an address. */
function encapsulation(self: Peer, peer: Peer): string | undefined {
  for (const source of self.addresses) {
    const target = inFamilyOf(source, peer.addresses);
    if (!target) continue;
    // IPv6 drops a UDP packet that has no checksum.
    return familyOf(source) === 'IPv4'
      ? `encap ip id 1 src ${source} dst ${target}`
      : `encap ip6 id 1 src ${source} dst ${target} csum`;
  }
  return undefined;
}

export interface DeviceState {
  mac: string;
  addresses: string[];
  gateways: string[];
}

export function routeCommands({ self, others }: Topology, mtu: number, current: DeviceState): string[] {
  const own = self.podCIDRs.map(gatewayOf);
  const routes = others.flatMap((peer) => {
    const encap = encapsulation(self, peer);
    return encap
      ? peer.podCIDRs.map((cidr) => ({ cidr, encap, gateway: gatewayOf(cidr), mac: macOf(peer) }))
      : [];
  });
  const wanted = new Set(routes.map(({ gateway }) => gateway));
  return [
    // Setting the MAC flushes the neighbours even when it does not change.
    ...(current.mac === macOf(self) ? [] : [`link set ${device} address ${macOf(self)}`]),
    `link set ${device} mtu ${mtu} up`,
    ...own.map(
      (address) =>
        `address replace ${hostCIDR(address)} dev ${device}${familyOf(address) === 'IPv6' ? ' nodad' : ''}`,
    ),
    ...current.addresses
      .filter((old) => !own.includes(old))
      .map((old) => `address delete ${hostCIDR(old)} dev ${device}`),
    ...current.gateways
      .filter((old) => !wanted.has(old))
      .flatMap((old) => [
        // Within one table, `ip` looks only at IPv4 routes.
        `route flush table all via ${old} dev ${device}`,
        `neighbour flush to ${old} dev ${device} nud all`,
      ]),
    ...routes.flatMap(({ cidr, encap, gateway, mac }) => [
      `neighbour replace ${gateway} lladdr ${mac} dev ${device} nud permanent`,
      `route replace ${cidr} ${encap} via ${gateway} dev ${device} onlink`,
    ]),
  ];
}

function hostCIDR(address: string): string {
  return `${address}/${familyOf(address) === 'IPv4' ? 32 : 128}`;
}
