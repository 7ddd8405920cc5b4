// Pods call the API server by address, so their TLS hello does not say which cluster they mean. The proxy on their
// node says it for them, in the unique ID of a PROXY protocol header, version 2.
import { contentHash } from '../kube/content-hash.ts';

export const idLength = 32;
const signature = '0d0a0d0a000d0a515549540a';
const uniqueIDType = 0x05;

/** From the API server's host name, which only one cluster can have. Anyone could copy a clusterID. */
export function routeID(apiHost: string): string {
  return contentHash(apiHost, idLength);
}

function word(value: number): Buffer {
  return Buffer.from([value >> 8, value & 0xff]);
}

/** A header that holds the ID and nothing else: the bytes before its addresses, and those between them and the ID. */
function layout(family: number, addressBytes: number): { start: Buffer; addressBytes: number; tag: Buffer } {
  const tag = Buffer.concat([Buffer.from([uniqueIDType]), word(idLength)]);
  const length = word(addressBytes + tag.length + idLength);
  return {
    start: Buffer.concat([Buffer.from(`${signature}21`, 'hex'), Buffer.from([family]), length]),
    addressBytes,
    tag,
  };
}

export const headerLayouts = { IPv4: layout(0x11, 12), IPv6: layout(0x21, 36) };

/** With blank addresses, which the router would not believe anyway. */
export function proxyHeader(id: string): Buffer {
  const { start, addressBytes, tag } = headerLayouts.IPv4;
  return Buffer.concat([start, Buffer.alloc(addressBytes), tag, Buffer.from(id)]);
}
