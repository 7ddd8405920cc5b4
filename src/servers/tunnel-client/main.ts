// The sidecar that is the OpenShift API server's proxy, so that all it dials for a tenant ends on the tenant's nodes.
import { once } from 'node:events';
import { createServer } from 'node:net';
import { parseArgs } from 'node:util';
import * as z from 'zod';
import { auditRelayAddress } from '../../api/names.ts';
import { Client } from '../../kube/client.ts';
import { messageOf } from '../../kube/errors.ts';
import { serveHealth } from '../../kube/health.ts';
import { parseJson } from '../../kube/json.ts';
import { parseInlineKubeconfig } from '../../kube/kubeconfig.ts';
import { runProgram } from '../../kube/program.ts';
import { join } from '../../kube/transport/sockets.ts';
import { readTextFile } from '../../kube/text-file.ts';
import { sleep, untilAborted, withDeadline } from '../../kube/waiting.ts';
import { endpointFlag, numberFlag, requiredFlag } from '../flags.ts';
import { dialFromCluster, enterTunnel, type Network } from './dialling.ts';
import { createHttpProxy } from './http-proxy.ts';

// Longer than the tunnel server's own, so that its diagnosis arrives.
const deadline = { ms: 20_000, message: 'the tunnel server did not answer within 20 s' };
/** The API server sends its last audit events as it stops. */
const lingerMs = 2000;

runProgram('tunnel-client', async ({ log, signal }) => {
  const text = { type: 'string' } as const;
  const { values: flags } = parseArgs({
    options: {
      server: text,
      'tls-dir': text,
      kubeconfig: text,
      'cluster-proxy': text,
      port: text,
      'audit-port': text,
      'health-port': text,
    },
  });
  const variables = flags['cluster-proxy'] ? parseJson(await readTextFile(flags['cluster-proxy'])) : {};
  const network: Network = {
    server: endpointFlag(flags, 'server'),
    tlsFolder: requiredFlag(flags, 'tls-dir'),
    client: new Client(parseInlineKubeconfig(await readTextFile(requiredFlag(flags, 'kubeconfig')))),
    proxyVariables: z.record(z.string(), z.string()).parse(variables),
  };
  const proxy = createHttpProxy((scheme, target) =>
    withDeadline(deadline, (bounded) => dialFromCluster(network, scheme, target, bounded)),
  );
  const audit = createServer((client) => {
    client.on('error', () => undefined);
    withDeadline(deadline, (bounded) => enterTunnel(network, auditRelayAddress, bounded)).then(
      (relay) => join(client, relay),
      (error: unknown) => {
        log.warn(`cannot deliver audit events: ${messageOf(error)}`);
        client.destroy();
      },
    );
  });
  await once(proxy.listen(numberFlag(flags, 'port'), '127.0.0.1'), 'listening');
  await once(audit.listen(numberFlag(flags, 'audit-port'), '127.0.0.1'), 'listening');
  await serveHealth({ port: numberFlag(flags, 'health-port'), signal });
  log.info('listening');
  await untilAborted(signal);
  await sleep(lingerMs, undefined);
});
