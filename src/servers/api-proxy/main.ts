// Stands in for HAProxy on the nodes of a cluster whose API server lies behind an HTTP proxy, which HAProxy cannot use.
import { once } from 'node:events';
import { createServer, type Socket } from 'node:net';
import { parseArgs } from 'node:util';
import { messageOf } from '../../kube/errors.ts';
import { serveHealth } from '../../kube/health.ts';
import { runProgram } from '../../kube/program.ts';
import { openThroughProxy } from '../../kube/transport/proxy.ts';
import { join } from '../../kube/transport/sockets.ts';
import { answerWithin, untilAborted, withDeadline } from '../../kube/waiting.ts';
import { proxyHeader } from '../../router/proxy-header.ts';
import { endpointFlag, numberFlag, proxyVariable } from '../flags.ts';
import { limitConnections } from '../listening.ts';

const connectMs = 10_000;
const maxConnections = 4000;

runProgram('api-proxy', async ({ log, signal }) => {
  const { values: flags } = parseArgs({
    options: {
      listen: { type: 'string' },
      server: { type: 'string' },
      'health-port': { type: 'string' },
      'route-id': { type: 'string' },
    },
  });
  const apiServer = endpointFlag(flags, 'server');
  const proxy = proxyVariable();
  if (!proxy) throw new Error('HTTPS_PROXY is required');
  const deadline = answerWithin(connectMs, signal);

  const forward = async (client: Socket): Promise<void> => {
    client.on('error', () => undefined);
    const upstream = await withDeadline(deadline, (bounded) => openThroughProxy(proxy, apiServer, bounded));
    if (flags['route-id']) upstream.write(proxyHeader(flags['route-id']));
    await join(client, upstream);
  };
  const server = createServer({ noDelay: true, keepAlive: true }, (client) => {
    forward(client).catch((error: unknown) => {
      log.warn(`cannot reach the API server: ${messageOf(error)}`);
      client.destroy();
    });
  });
  limitConnections(server, maxConnections, log);
  const listen = endpointFlag(flags, 'listen');
  await once(server.listen(listen), 'listening');
  await serveHealth({ host: listen.host, port: numberFlag(flags, 'health-port'), signal });
  await untilAborted(signal);
});
