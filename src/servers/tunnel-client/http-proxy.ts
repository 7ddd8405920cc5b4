import { createServer, type IncomingMessage, request, type Server, type ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import { pipeline } from 'node:stream/promises';
import { messageOf } from '../../kube/errors.ts';
import { type Endpoint, endpointOf } from '../../kube/transport/sockets.ts';
import { accept, refuse } from '../tunnel/connect-replies.ts';
import { oneLine, parseTarget } from '../tunnel/protocol.ts';

type Dial = (scheme: 'http' | 'https', target: Endpoint) => Promise<Socket>;

/** Takes CONNECT, and requests for http URLs, which is how Go asks for a registry that has no TLS. */
export function createHttpProxy(dial: Dial): Server {
  const server = createServer((incoming, response) => {
    forward(dial, incoming, response).catch((error: unknown) => {
      if (response.headersSent) response.destroy();
      else response.writeHead(502, oneLine(messageOf(error))).end();
    });
  });
  return server.on('connect', ({ url }, client, earlyBytes) => {
    client.on('error', () => undefined).unshift(earlyBytes);
    const target = parseTarget(url);
    if (!target) return refuse(client, { status: 400, diagnosis: 'the target must be host:port' });
    dial('https', target).then(
      (upstream) => accept(client, upstream),
      (error: unknown) => refuse(client, { status: 502, diagnosis: messageOf(error) }),
    );
  });
}

async function forward(dial: Dial, incoming: IncomingMessage, response: ServerResponse): Promise<void> {
  const url = URL.parse(incoming.url ?? '');
  if (url?.protocol !== 'http:') return void response.writeHead(400, 'only http URLs are forwarded').end();
  const socket = await dial('http', endpointOf(url));
  if (response.closed) return void socket.destroy();
  response.once('close', () => socket.destroy());
  const reply = await new Promise<IncomingMessage>((resolve, reject) => {
    const options = {
      createConnection: () => socket,
      method: incoming.method,
      path: url.pathname + url.search,
      headers: { ...incoming.headers, connection: 'close' },
    };
    incoming.pipe(request(options, resolve).on('error', reject));
  });
  await pipeline(reply, response.writeHead(reply.statusCode ?? 502, reply.headers));
}
