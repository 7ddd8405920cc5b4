import ipaddr from 'ipaddr.js';
import { startOf } from '../../api/addresses.ts';

/** The management cluster's own ranges. They exist only inside its nodes, so every sandbox has the same. */
export const podCIDR = '10.248.0.0/16';
export const serviceCIDR = '10.249.0.0/16';

/** Machines are dual-stack. This range never leaves their bridge, so every sandbox has the same. */
export const machineIPv6CIDR = 'fd68:7973::/64';

/** The IPv6 address of a machine, or of its gateway. It ends in the same digits as the IPv4 one. */
export function ipv6Twin(address: string): string {
  return startOf(machineIPv6CIDR) + address.slice(address.lastIndexOf('.') + 1);
}

export const apiServerPort = 6443;
export const registryPort = 5000;

/** A /24 whose first address is the router's. */
export interface Segment {
  cidr: string;
  gateway: string;
  /** The addresses that can be handed out, in order. */
  addresses: string[];
}

export interface AddressPlan {
  subnet: string;
  /** The router's end of the link to the host, where the API server, the registry and DNS listen. */
  router: string;
  host: string;
  nodes: Segment;
  machines: Segment;
  loadBalancers: Segment;
}

/** Cuts a sandbox's /22 into four. */
export function addressPlan(subnet: string): AddressPlan {
  const [a, b, c = 0] = ipaddr.IPv4.networkAddressFromCIDR(subnet).octets;
  const address = (segment: number, host: number): string => `${a}.${b}.${c + segment}.${host}`;
  const segment = (index: number): Segment => ({
    cidr: `${address(index, 0)}/24`,
    gateway: address(index, 1),
    addresses: Array.from({ length: 244 }, (_, offset) => address(index, 11 + offset)),
  });
  return {
    subnet,
    router: address(0, 1),
    host: address(0, 2),
    nodes: segment(1),
    machines: segment(2),
    loadBalancers: segment(3),
  };
}

/** Goes round the segment from `last`, so that an address rests as long as it can before it is used again. */
export function nextFreeAddress(segment: Segment, used: Iterable<string>, last: string | undefined): string {
  const taken = new Set(used);
  const start = segment.addresses.indexOf(last ?? '') + 1;
  const order = [...segment.addresses.slice(start), ...segment.addresses.slice(0, start)];
  const free = order.find((address) => !taken.has(address));
  if (free === undefined) throw new Error(`all ${order.length} addresses of ${segment.cidr} are in use`);
  return free;
}

// Private ranges that neither hosted clusters' defaults nor Docker's first networks use, best first.
const pools = [
  { first: 10, seconds: { from: 200, count: 40 } },
  { first: 172, seconds: { from: 24, count: 4 } },
  { first: 198, seconds: { from: 18, count: 2 } },
];

/** A /22 that none of `routes` touches. Sandboxes that cannot see each other's routes differ by `seed`. */
export function chooseSubnet(routes: string[], seed: number): string {
  for (const { first, seconds } of pools) {
    const blocks = seconds.count * 64;
    for (let step = 0; step < blocks; step++) {
      const block = (seed + step) % blocks;
      const subnet = `${first}.${seconds.from + Math.floor(block / 64)}.${(block % 64) * 4}.0/22`;
      if (!conflictingRoute(subnet, routes)) return subnet;
    }
  }
  throw new Error(
    'this machine already routes every range that a sandbox can use. Disconnect the VPN and retry.',
  );
}

export function conflictingRoute(subnet: string, routes: string[]): string | undefined {
  const [address, bits] = ipaddr.IPv4.parseCIDR(subnet);
  return routes.find((route) => {
    const [other, otherBits] = ipaddr.IPv4.parseCIDR(route);
    // Anything wider than a /8 is a default route, perhaps in the halves that VPNs use.
    return otherBits >= 8 && address.match(other, Math.min(bits, otherBits));
  });
}
