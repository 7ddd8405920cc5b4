// All that a router knows of clusters, as the one map that its fixed configuration looks things up in.
import { isIP } from 'node:net';
import ipaddr from 'ipaddr.js';
import { contentHash } from '../kube/content-hash.ts';

export type Listener = 'public' | 'private';

export interface Backend {
  address: string;
  port: number;
  /** The TLS server names that lead here. `*` takes whatever matches no other. */
  names: Partial<Record<Listener, string[]>>;
  /** Where clients that offer the tunnel's protocol come here, whatever name they ask for. */
  tunnelOf?: Listener[] | undefined;
  /** In a PROXY header. */
  id?: string | undefined;
  /** The only ranges that may connect. Empty allows all. */
  sources?: string[] | undefined;
}

export type Table = [key: string, value: string][];

/** Only the last entry of a whole table, so that a router with part of one never seems up to date. */
export const versionKey = 'version';

// A ConfigMap holds 1 MiB.
const maxFileBytes = 1_000_000;

/** Where two back ends have the same name, the first keeps it. What is not a plain name or range is left out. */
export function tableOf(backends: Backend[]): Table {
  const entries = new Map<string, string>();
  const usable = backends.filter(({ address }) => isIP(address));
  for (const backend of usable) {
    const names = Object.entries(backend.names).flatMap(([listener, hosts]) =>
      hosts.map((host) => `${listener}/${host}`),
    );
    const tunnels = (backend.tunnelOf ?? []).map((listener) => `tunnel/${listener}`);
    for (const key of [...names, ...tunnels, ...(backend.id ? [`id/${backend.id}`] : [])]) {
      if (/^[a-z]+\/(\*|[-.a-z0-9]{1,253})$/.test(key) && !entries.has(key))
        entries.set(key, targetOf(backend));
    }
  }
  // The longest lists last, since they are what `tableFile` cuts off.
  for (const backend of usable.toSorted((a, b) => (a.sources?.length ?? 0) - (b.sources?.length ?? 0))) {
    const prefixes = backend.sources?.length ? backend.sources.flatMap(hexPrefixes) : [''];
    for (const prefix of prefixes) entries.set(`from/${targetOf(backend)}/${prefix}`, 'allow');
  }
  return [...entries, [versionKey, contentHash([...entries])]];
}

function targetOf({ address, port }: Backend): string {
  return `${address}_${port}`;
}

/**
 * A range as the ways in which its addresses can start when written in hex, after how many digits they have. HAProxy
 * matches either a range or a text, and only in a text can the back end be part of the key.
 */
function hexPrefixes(cidr: string): string[] {
  if (!ipaddr.isValidCIDR(cidr)) return [];
  const [address, bits] = ipaddr.parseCIDR(cidr);
  const hex = Buffer.from(address.toByteArray()).toString('hex').toUpperCase();
  const whole = Math.floor(bits / 4);
  const start = `${hex.length}/${hex.slice(0, whole)}`;
  if (bits % 4 === 0) return [start];
  const count = 2 ** (4 - (bits % 4));
  const first = Math.floor(Number.parseInt(hex.charAt(whole), 16) / count) * count;
  return Array.from({ length: count }, (_, offset) => start + (first + offset).toString(16).toUpperCase());
}

/** In pieces of whole lines. */
export function tableText(table: Table, maxBytes: number): string[] {
  const pieces: string[] = [];
  let piece = '';
  for (const [key, value] of table) {
    const line = `${key} ${value}\n`;
    if (piece.length + line.length > maxBytes) {
      pieces.push(piece);
      piece = '';
    }
    piece += line;
  }
  return [...pieces, piece];
}

/** What a router starts from. Whoever does not fit is refused until the operator has sent it the whole table. */
export function tableFile(table: Table): string {
  return tableText(table, maxFileBytes)[0] ?? '';
}

export function parseTableFile(text: string): Table {
  return [...text.matchAll(/^(\S+) (\S+)$/gm)].map(([, key = '', value = '']) => [key, value]);
}
