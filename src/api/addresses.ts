import ipaddr from 'ipaddr.js';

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

function nthAddress(cidr: string, n: number): string {
  const bytes = Buffer.from(ipaddr.IPv4.networkAddressFromCIDR(cidr).octets);
  bytes.writeUInt32BE(bytes.readUInt32BE() + n);
  return bytes.join('.');
}
