import { parseArgs } from 'node:util';
import { Client } from '../../kube/client.ts';
import { serveHealth } from '../../kube/health.ts';
import { loadConnection } from '../../kube/kubeconfig.ts';
import { runProgram } from '../../kube/program.ts';
import { numberFlag, requiredFlag } from '../flags.ts';
import { startAutoscaler } from './autoscaler.ts';
import { settingsOf } from './settings.ts';

runProgram('autoscaler', async ({ log, signal }) => {
  const { values } = parseArgs({
    options: {
      namespace: { type: 'string' },
      kubeconfig: { type: 'string' },
      'health-port': { type: 'string' },
      settings: { type: 'string', default: '{}' },
    },
  });
  const connections = {
    management: new Client(await loadConnection(), { fieldManager: 'cluster-autoscaler' }),
    guest: new Client(await loadConnection({ kubeconfig: requiredFlag(values, 'kubeconfig') })),
    namespace: requiredFlag(values, 'namespace'),
    log,
    signal,
  };
  const { isReady, done } = startAutoscaler(connections, settingsOf(JSON.parse(values.settings)));
  await serveHealth({ port: numberFlag(values, 'health-port'), signal, ready: isReady });
  await done;
});
