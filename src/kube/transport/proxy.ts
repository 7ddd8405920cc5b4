// The proxy-agent packages only plug into HTTP/1.1's agents, and HTTP/2 needs the bare socket.
import { once } from 'node:events';
import { type IncomingMessage, type OutgoingHttpHeaders, request } from 'node:http';
import { isIP, isIPv6, type Socket } from 'node:net';
import ipaddr from 'ipaddr.js';
import { messageOf } from '../errors.ts';
import { endpointOf, openTcp, setUp, startTls, type Endpoint } from './sockets.ts';

/** Returns a socket that leads to `target` through an http, https or socks5 proxy. */
export async function openThroughProxy(
  proxy: URL,
  target: Endpoint,
  signal: AbortSignal,
  open: (proxy: Endpoint, signal: AbortSignal) => Promise<Socket> = openTcp,
): Promise<Socket> {
  try {
    const endpoint = endpointOf(proxy);
    const tcp = await open(endpoint, signal);
    const socket = proxy.protocol === 'https:' ? await startTls(tcp, endpoint.host, {}, signal) : tcp;
    const handshake = proxy.protocol.startsWith('socks5') ? socksConnect : httpConnect;
    await setUp(socket, handshake(socket, proxy, target), signal);
    return socket;
  } catch (error) {
    // Only the host, since the URL may hold a password.
    throw new Error(`proxy ${proxy.host}: ${messageOf(error)}`, { cause: error });
  }
}

function loginOf(proxy: URL): [user: string, password: string] {
  return [decodeURIComponent(proxy.username), decodeURIComponent(proxy.password)];
}

/** Resolves with the head of the reply. What follows that is left to be read from the socket. */
export function requestConnect(
  socket: Socket,
  authority: string,
  more: OutgoingHttpHeaders = {},
): Promise<IncomingMessage> {
  const headers = { host: authority, connection: 'keep-alive', ...more };
  return new Promise((resolve, reject) => {
    request({ method: 'CONNECT', path: authority, headers, createConnection: () => socket })
      .on('error', reject)
      .once('connect', (reply, _, rest) => {
        if (rest.length > 0) socket.unshift(rest);
        resolve(reply);
      })
      .end();
  });
}

async function httpConnect(socket: Socket, proxy: URL, { host, port }: Endpoint): Promise<void> {
  const authority = `${isIPv6(host) ? `[${host}]` : host}:${port}`;
  const login = Buffer.from(loginOf(proxy).join(':')).toString('base64');
  const headers = proxy.username ? { 'proxy-authorization': `Basic ${login}` } : {};
  const status = (await requestConnect(socket, authority, headers)).statusCode;
  if (status === 407) throw new Error('it wants a valid user and password in its URL (status 407)');
  if (status !== 200) throw new Error(`it answered CONNECT ${authority} with status ${status}`);
}

export const socks = { version: 5, noLogin: 0, login: 2, connect: 1, ipv4: 1, name: 3, ipv6: 4 };
const socksFailures: Record<number, string> = {
  2: 'not allowed by its rules',
  3: 'network unreachable',
  4: 'host unreachable',
  5: 'connection refused',
};

/** RFC 1928, with the password login of RFC 1929. The proxy resolves names. */
async function socksConnect(socket: Socket, proxy: URL, { host, port }: Endpoint): Promise<void> {
  const send = (...bytes: number[]): boolean => socket.write(Buffer.from(bytes));

  send(socks.version, ...counted(proxy.username ? [socks.noLogin, socks.login] : [socks.noLogin]));
  const [version, method] = await readBytes(socket, 2);
  if (version !== socks.version) throw new Error('it does not speak SOCKS5');
  if (method === socks.login && proxy.username) {
    send(1, ...loginOf(proxy).flatMap((part) => counted(Buffer.from(part))));
    if ((await readBytes(socket, 2))[1] !== 0) throw new Error('it refused the user and password');
  } else if (method !== socks.noLogin) throw new Error('it wants a user and password in its URL');

  const address = isIP(host)
    ? [isIPv6(host) ? socks.ipv6 : socks.ipv4, ...ipaddr.parse(host).toByteArray()]
    : [socks.name, ...counted(Buffer.from(host))];
  send(socks.version, socks.connect, 0, ...address, port >> 8, port & 0xff);
  const [, result = 0, , addressType] = await readBytes(socket, 4);
  if (result !== 0) throw new Error(`it cannot reach ${host}: ${socksFailures[result] ?? `code ${result}`}`);

  // The reply ends with an address and a port that we have no use for.
  if (addressType === socks.name) await readBytes(socket, (await readBytes(socket, 1)).readUInt8() + 2);
  else await readBytes(socket, (addressType === socks.ipv6 ? 16 : 4) + 2);
}

function counted(bytes: number[] | Buffer): number[] {
  if (bytes.length > 255) throw new Error('SOCKS5 takes no name, user or password over 255 bytes');
  return [bytes.length, ...bytes];
}

export async function readBytes(socket: Socket, count: number): Promise<Buffer> {
  let bytes = Buffer.alloc(0);
  while (bytes.length < count) {
    if (socket.readableLength === 0) {
      if (!socket.readable) throw new Error('it closed the connection');
      const waited = new AbortController();
      const events = ['readable', 'close'].map((event) => once(socket, event, { signal: waited.signal }));
      await Promise.race(events).finally(() => waited.abort());
    }
    const chunk: unknown = socket.read(Math.min(count - bytes.length, socket.readableLength));
    if (Buffer.isBuffer(chunk)) bytes = Buffer.concat([bytes, chunk]);
  }
  return bytes;
}
