// The sidecar through which a replicated kube-apiserver reaches its etcd.
import { parseArgs } from 'node:util';
import { serveHealth } from '../../kube/health.ts';
import { runProgram } from '../../kube/program.ts';
import { endpointOf } from '../../kube/transport/sockets.ts';
import { numberFlag, requiredFlag } from '../flags.ts';
import { readTlsFolder } from '../tls-folder.ts';
import { startGate } from './gate.ts';

runProgram('etcd-gate', async ({ log, signal }) => {
  const { values: flags } = parseArgs({
    options: {
      etcd: { type: 'string' },
      port: { type: 'string' },
      'control-port': { type: 'string' },
      'health-port': { type: 'string' },
      'tls-dir': { type: 'string' },
    },
  });
  const { stopped } = await startGate({
    listen: { host: '127.0.0.1', port: numberFlag(flags, 'port') },
    control: { port: numberFlag(flags, 'control-port') },
    etcd: endpointOf(new URL(requiredFlag(flags, 'etcd'))),
    tls: await readTlsFolder(requiredFlag(flags, 'tls-dir')),
    log,
    signal,
  });
  await serveHealth({ port: numberFlag(flags, 'health-port'), signal });
  log.info('listening');
  await stopped;
});
