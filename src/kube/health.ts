import { once } from 'node:events';
import { createServer } from 'node:http';
import { messageOf } from './errors.ts';
import { onAbort } from './waiting.ts';

interface HealthOptions {
  port: number;
  host?: string;
  signal: AbortSignal;
  ready?: () => boolean;
  live?: () => boolean;
}

/** Serves /healthz and /readyz until the signal aborts. Resolves once it listens. */
export async function serveHealth(options: HealthOptions): Promise<{ port: number }> {
  const { port, host, signal, ready = () => true, live = () => true } = options;
  const checks = new Map([
    ['/healthz', live],
    ['/readyz', ready],
  ]);
  const server = createServer({ requestTimeout: 5000, headersTimeout: 5000 }, (request, response) => {
    const check = checks.get(request.url?.split('?')[0] ?? '');
    if (!check) response.writeHead(404).end('not found\n');
    else if (check()) response.writeHead(200).end('ok\n');
    else response.writeHead(503).end('not ok\n');
  });
  try {
    await once(server.listen({ port, host }), 'listening');
  } catch (error) {
    throw new Error(`cannot serve health checks on port ${port}: ${messageOf(error)}`, { cause: error });
  }
  onAbort(signal, () => server.close().closeAllConnections());
  const address = server.address();
  return { port: typeof address === 'object' && address ? address.port : port };
}
