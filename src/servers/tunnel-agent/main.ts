// Runs on every node of a hosted cluster. It opens no port: the API server's calls come down its own dials.
import { hostname } from 'node:os';
import { parseArgs } from 'node:util';
import { runProgram } from '../../kube/program.ts';
import { numberFlag, proxyVariable, requiredFlag } from '../flags.ts';
import { Agent } from './agent.ts';

runProgram('tunnel-agent', async ({ log, signal }) => {
  const { values: flags } = parseArgs({
    options: {
      'server-host': { type: 'string' },
      'server-port': { type: 'string' },
      'server-name': { type: 'string', default: 'konnectivity-server' },
      'tls-dir': { type: 'string' },
    },
  });
  const agent = new Agent({
    server: { host: requiredFlag(flags, 'server-host'), port: numberFlag(flags, 'server-port') },
    proxy: proxyVariable(),
    serverName: requiredFlag(flags, 'server-name'),
    tlsFolder: requiredFlag(flags, 'tls-dir'),
    node: { name: process.env['NODE_NAME'] || hostname(), ip: process.env['NODE_IP'] ?? '' },
    log,
  });
  await agent.run(signal);
});
