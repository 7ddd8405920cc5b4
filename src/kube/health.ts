import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import { messageOf } from './errors.ts';
import { processMetrics } from './exposition.ts';
import { boundPort } from './transport/sockets.ts';
import { onAbort } from './waiting.ts';

interface HealthOptions {
  port: number;
  host?: string | undefined;
  signal: AbortSignal;
  ready?: () => boolean;
  live?: () => boolean;
  /** In Prometheus' text format. By default, those of the process. */
  metrics?: () => string | Promise<string>;
}

/** Serves /healthz, /readyz and /metrics until the signal aborts. Resolves once it listens. */
export async function serveHealth(options: HealthOptions): Promise<{ port: number }> {
  const { port, host, signal, ready = () => true, live = () => true, metrics = processMetrics } = options;
  const checks = new Map([
    ['/healthz', live],
    ['/readyz', ready],
  ]);
  const server = createServer({ requestTimeout: 5000, headersTimeout: 5000 }, (request, response) => {
    const path = request.url?.split('?')[0] ?? '';
    const check = checks.get(path);
    if (path === '/metrics') void sendMetrics(response, metrics);
    else if (!check) response.writeHead(404).end('not found\n');
    else if (check()) response.writeHead(200).end('ok\n');
    else response.writeHead(503).end('not ok\n');
  });
  try {
    await once(server.listen({ port, host }), 'listening');
  } catch (error) {
    throw new Error(`cannot serve health checks on port ${port}: ${messageOf(error)}`, { cause: error });
  }
  onAbort(signal, () => server.close().closeAllConnections());
  return { port: boundPort(server) };
}

async function sendMetrics(response: ServerResponse, read: () => string | Promise<string>): Promise<void> {
  try {
    const text = await read();
    response.writeHead(200, { 'content-type': 'text/plain; version=0.0.4; charset=utf-8' }).end(text);
  } catch (error) {
    response.writeHead(500).end(`${messageOf(error)}\n`);
  }
}
