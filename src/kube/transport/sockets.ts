import { once } from 'node:events';
import { isIP, type Server, type Socket } from 'node:net';
import type { Duplex } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { connect as connectTls, type ConnectionOptions, type TLSSocket } from 'node:tls';
import { type Connector, direct } from '../dialler.ts';
import { abortable } from '../waiting.ts';

export interface Endpoint {
  host: string;
  port: number;
}

const defaultPorts: Record<string, number> = {
  'http:': 80,
  'https:': 443,
  'socks5:': 1080,
  'socks5h:': 1080,
};

export function endpointOf(url: URL): Endpoint {
  return {
    host: url.hostname.replace(/^\[(.*)\]$/, '$1'),
    port: Number(url.port || defaultPorts[url.protocol]),
  };
}

/** Runs one step of setting up a connection, and destroys the socket if it fails or is aborted. */
export async function setUp<T>(socket: Duplex, step: Promise<T>, signal: AbortSignal): Promise<T> {
  // An error between two steps must not crash the process. The next step finds the socket closed.
  socket.on('error', () => undefined);
  try {
    return await abortable(step, signal);
  } catch (error) {
    socket.destroy();
    throw error;
  }
}

export async function openTcp(
  { host, port }: Endpoint,
  signal: AbortSignal,
  dialler: Connector = direct,
): Promise<Socket> {
  const socket = dialler.connect(host, port);
  // The deadline of whoever waits keeps the process alive, so an idle connection never does.
  socket.unref().setNoDelay(true).setKeepAlive(true, 15_000);
  await setUp(socket, once(socket, 'connect'), signal);
  return socket;
}

/** Starts TLS on `socket`, and checks the peer's certificate against `name`. */
export async function startTls(
  socket: Duplex,
  name: string,
  options: ConnectionOptions,
  signal: AbortSignal,
): Promise<TLSSocket> {
  try {
    const secure = connectTls({ ...options, socket, host: name, servername: isIP(name) ? '' : name });
    await setUp(secure, once(secure, 'secureConnect'), signal);
    return secure;
  } catch (error) {
    socket.destroy();
    throw error;
  }
}

/** Copies both ways until either end closes. It never rejects, since the client reports a connection that breaks. */
export async function join(client: Duplex, upstream: Duplex): Promise<void> {
  // In a pipeline that ends where it starts, a TLS socket passes the count at which Node.js warns of a leak.
  for (const end of [client, upstream]) end.setMaxListeners(20);
  await pipeline(client, upstream, client).catch(() => upstream.destroy());
}

/** Of a server that listens on TCP. */
export function boundPort(server: Pick<Server, 'address'>): number {
  const address = server.address();
  if (typeof address !== 'object' || !address) throw new Error('the server is not listening on a port');
  return address.port;
}
