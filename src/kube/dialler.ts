import { lookup as systemLookup } from 'node:dns';
import { connect, isIP, type LookupFunction, type Socket } from 'node:net';
import ipaddr from 'ipaddr.js';

type Address = ipaddr.IPv4 | ipaddr.IPv6;
type Range = [Address, number];

const linkLocal = ['169.254.0.0/16', 'fe80::/10'];
// EC2's metadata service is link-local only over IPv4.
const ec2Metadata = ['fd00:ec2::254/128'];

/** Where clouds answer for the machine that asks. */
export const metadataRanges: string[] = [...linkLocal, ...ec2Metadata];

const reserved = Object.entries({
  loopback: ['127.0.0.0/8', '::1/128'],
  'link-local': linkLocal,
  unspecified: ['0.0.0.0/8', '::/128'],
  'cloud metadata': ec2Metadata,
}).map(([kind, ranges]) => ({ kind, ranges: ranges.map(parseRange) }));

const privateRanges = {
  kind: 'private',
  ranges: ['10.0.0.0/8', '172.16.0.0/12', '192.168.0.0/16', '100.64.0.0/10', 'fc00::/7'].map(parseRange),
};

function parseRange(cidr: string): Range {
  // ipaddr.js alone would read 010.0.0.0 as 8.0.0.0.
  if (!isIP(cidr.split('/')[0] ?? '') || !ipaddr.isValidCIDR(cidr)) {
    throw new Error(`"${cidr}" is not an address range: write it like 10.0.0.0/8 or fd00::/8`);
  }
  return ipaddr.parseCIDR(cidr);
}

/** `allow` lifts the refusal of loopback, link-local and unspecified addresses. `deny` wins over it. */
export interface DialRanges {
  allow: string[];
  deny: string[];
}

export interface Connector {
  connect(host: string, port: number): Socket;
}

export const direct: Connector = { connect: (host, port) => connect({ host, port }) };

/** Opens connections to hosts that an untrusted party chose. */
export class Dialler implements Connector {
  readonly ranges: DialRanges;
  readonly #allow: Range[];
  readonly #deny: Range[];

  readonly #mayBePrivate: (host: string) => boolean;

  /** A host for which `mayBePrivate` is false is refused private addresses too. */
  constructor(
    { allow = [], deny = [] }: Partial<DialRanges> = {},
    mayBePrivate = (_host: string): boolean => true,
  ) {
    this.#mayBePrivate = mayBePrivate;
    this.ranges = { allow, deny };
    this.#allow = allow.map(parseRange);
    this.#deny = deny.map(parseRange);
  }

  /** Why an IP address may not be dialled, or undefined if it may. */
  refusal(ip: string, host: string = ip): string | undefined {
    const written = ip.replace(/%.*/, '');
    // An IPv4-mapped address is judged in both of its forms.
    const forms = [ipaddr.parse(written), ipaddr.process(written)];
    const within = (ranges: Range[]): boolean =>
      ranges.some((range) => forms.some((form) => form.kind() === range[0].kind() && form.match(range)));

    if (within(this.#deny)) return `${ip} is in a denied range`;
    if (within(this.#allow)) return undefined;
    const refused = this.#mayBePrivate(host) ? reserved : [...reserved, privateRanges];
    const match = refused.find(({ ranges }) => within(ranges));
    return match && `${ip} is in the ${match.kind} range, which has not been allowed`;
  }

  /** Throws at once for a refused IP address. A name that resolves to one fails the socket. */
  connect(host: string, port: number): Socket {
    const refusal = isIP(host) ? this.refusal(host) : undefined;
    if (refusal) throw new Error(`refusing to connect: ${refusal}`);
    return connect({ host, port, lookup: this.#lookup });
  }

  // The socket dials the very addresses that were checked, so a name cannot change in between.
  readonly #lookup: LookupFunction = (host, options, callback) => {
    systemLookup(host, { ...options, all: true }, (error, addresses) => {
      const first = addresses?.[0];
      if (error || !first) return callback(error ?? new Error(`${host} has no address`), []);
      const refusal = addresses.map(({ address }) => this.refusal(address, host)).find(Boolean);
      if (refusal) return callback(new Error(`refusing to connect to ${host}: ${refusal}`), []);
      return options.all ? callback(null, addresses) : callback(null, first.address, first.family);
    });
  };
}
