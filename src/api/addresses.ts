import ipaddr from 'ipaddr.js';

export type Family = 'IPv4' | 'IPv6';

export function familyOf(addressOrCIDR: string): Family {
  return addressOrCIDR.includes(':') ? 'IPv6' : 'IPv4';
}

export function startOf(cidr: string): string {
  return cidr.slice(0, cidr.indexOf('/'));
}

export function prefixLength(cidr: string): number {
  return Number(cidr.slice(cidr.indexOf('/') + 1));
}

/** An IPv6 address has many spellings. This is the one that Kubernetes and `ip` write. Other text is left as it is. */
export function canonicalAddress(address: string): string {
  return ipaddr.IPv6.isValid(address) ? ipaddr.IPv6.parse(address).toRFC5952String() : address;
}

export function canonicalCIDR(cidr: string): string {
  return cidr.replace(/^[^/]+/, canonicalAddress);
}

/** The address that the API server gives to the `kubernetes` Service. */
export function apiServiceAddress(serviceCIDR: string): string {
  return nthAddress(serviceCIDR, 1);
}

export function dnsAddress(serviceCIDR: string): string {
  return nthAddress(serviceCIDR, 10);
}

export function hostPort(host: string, port: number): string {
  return host.includes(':') ? `[${host}]:${port}` : `${host}:${port}`;
}

export function cidrContains(cidr: string, address: string): boolean {
  if (!ipaddr.isValid(address)) return false;
  const range = ipaddr.parseCIDR(cidr);
  const parsed = ipaddr.parse(address);
  return parsed.kind() === range[0].kind() && parsed.match(range);
}

/** Counts from the start of the range, whatever host bits `cidr` has. */
export function nthAddress(cidr: string, n: number): string {
  const bytes = Buffer.from(ipaddr[familyOf(cidr)].networkAddressFromCIDR(cidr).toByteArray());
  const last = bytes.length - 4;
  bytes.writeUInt32BE(bytes.readUInt32BE(last) + n, last);
  return canonicalAddress(ipaddr.fromByteArray([...bytes]).toString());
}
