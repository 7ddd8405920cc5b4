import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { serveHealth } from '../../kube/health.ts';
import { runProgram } from '../../kube/program.ts';
import { readTextFile } from '../../kube/text-file.ts';
import { untilAborted } from '../../kube/waiting.ts';
import { activatorPorts } from '../../sleep/activator-protocol.ts';
import { requiredFlag } from '../flags.ts';
import { startActivator } from './activator.ts';

// The one pod that stands in for every sleeping API server.

runProgram('activator', async ({ log, signal }) => {
  const { values } = parseArgs({ options: { 'tls-dir': { type: 'string' } } });
  const read = (name: string): Promise<string> => readTextFile(join(requiredFlag(values, 'tls-dir'), name));
  const identity = { cert: await read('tls.crt'), key: await read('tls.key') };
  await startActivator({ identity, adminPort: activatorPorts.admin, log, signal });
  await serveHealth({ port: activatorPorts.health, signal });
  log.info('listening');
  await untilAborted(signal);
});
