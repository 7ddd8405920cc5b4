// The sidecar through which kube-apiserver reaches a hosted cluster's nodes, pods and Services.
import { parseArgs } from 'node:util';
import { tunnelPorts } from '../../api/ports.ts';
import { Dialler } from '../../kube/dialler.ts';
import { serveHealth } from '../../kube/health.ts';
import { runProgram } from '../../kube/program.ts';
import { endpointFlag, numberFlag, requiredFlag } from '../flags.ts';
import { readTlsFolder } from '../tls-folder.ts';
import { podMetrics } from './metrics.ts';
import { startTunnelServer } from './server.ts';

/** ASKED=DIALLED, each a host and a port. */
function directRoute(text: string): [string, ReturnType<typeof endpointFlag>] {
  const [asked = '', dialled] = text.split('=');
  return [asked, endpointFlag({ 'direct-route': dialled }, 'direct-route')];
}

runProgram('tunnel-server', async ({ log, signal }) => {
  const { values: flags } = parseArgs({
    options: {
      socket: { type: 'string' },
      'agent-port': { type: 'string', default: String(tunnelPorts.agents) },
      'health-port': { type: 'string', default: String(tunnelPorts.health) },
      'server-count': { type: 'string', default: '1' },
      'tls-dir': { type: 'string' },
      'konnectivity-socket': { type: 'string' },
      'konnectivity-admin-port': { type: 'string' },
      'client-port': { type: 'string' },
      'client-name': { type: 'string' },
      'audit-receiver': { type: 'string' },
      'direct-route': { type: 'string', multiple: true },
      'allow-cidr': { type: 'string', multiple: true },
      'deny-cidr': { type: 'string', multiple: true },
    },
  });
  const healthPort = numberFlag(flags, 'health-port');
  const dialler = new Dialler({ allow: flags['allow-cidr'], deny: flags['deny-cidr'] });
  const server = await startTunnelServer({
    socketPath: requiredFlag(flags, 'socket'),
    agentPort: numberFlag(flags, 'agent-port'),
    serverCount: numberFlag(flags, 'server-count'),
    tlsFolder: requiredFlag(flags, 'tls-dir'),
    konnectivity: flags['konnectivity-socket']
      ? { socketPath: flags['konnectivity-socket'], adminPort: numberFlag(flags, 'konnectivity-admin-port') }
      : undefined,
    entrance: flags['client-port']
      ? { port: numberFlag(flags, 'client-port'), name: requiredFlag(flags, 'client-name') }
      : undefined,
    audit: flags['audit-receiver'] ? { receiver: endpointFlag(flags, 'audit-receiver'), dialler } : undefined,
    direct: new Map(flags['direct-route']?.map(directRoute)),
    log,
    signal,
  });
  const clientFolder = process.env.METRICS_CLIENT_DIR;
  const apiServer = clientFolder
    ? { port: Number(process.env.API_SERVER_PORT), ...(await readTlsFolder(clientFolder)) }
    : undefined;
  const metrics = podMetrics({ agentCount: server.agentCount, apiServer, log });
  // Readiness never waits for an agent, because a cluster may have no nodes.
  await serveHealth({ port: healthPort, signal, metrics });
  log.info({ agentPort: server.agentPort }, 'listening');
  await server.stopped;
});
