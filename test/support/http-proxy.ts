import { request as send, type Server } from 'node:http';
import { connect, type NetConnectOpts } from 'node:net';
import { pipeline } from 'node:stream';

/** A password with characters that a URL, a shell and systemd each give a meaning to. */
export const proxyLogin = 'user:pa$$%25s%20s';
const authorization = `Basic ${btoa(decodeURIComponent(proxyLogin))}`;

/** Makes `server` a forward proxy that wants a password and dials only where `route` says. Returns the targets it served. */
export function serveProxy(
  server: Server,
  route: (host: string, port: number) => NetConnectOpts | undefined,
): Set<string> {
  const served = new Set<string>();
  const open = ({ headers }, { hostname, port }: URL) => {
    const where = headers['proxy-authorization'] === authorization && route(hostname, Number(port || 80));
    if (!where) return undefined;
    served.add(`${hostname}:${port || 80}`);
    return connect(where);
  };
  server.on('connect', (request, client) => {
    const upstream = open(request, new URL(`tcp://${request.url}`));
    client.on('error', () => undefined);
    if (!upstream) return void client.end('HTTP/1.1 403 Forbidden\r\n\r\n');
    client.write('HTTP/1.1 200 OK\r\n\r\n');
    pipeline(client, upstream, client, () => undefined);
  });
  server.on('request', (request, response) => {
    const upstream = open(request, new URL(request.url));
    if (!upstream) return void response.writeHead(403).end();
    const { method, headers } = request;
    const forwarded = send(request.url, { method, headers, createConnection: () => upstream }, (reply) =>
      pipeline(reply, response.writeHead(reply.statusCode, reply.headers), () => undefined),
    );
    request.pipe(forwarded.on('error', () => response.destroy()));
  });
  return served;
}
