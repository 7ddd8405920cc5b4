import { parseArgs } from 'node:util';
import { usagePorts } from '../../api/ports.ts';
import { Dialler } from '../../kube/dialler.ts';
import { parseInlineKubeconfig } from '../../kube/kubeconfig.ts';
import { runProgram } from '../../kube/program.ts';
import { readTextFile } from '../../kube/text-file.ts';
import { abortController, sleep, untilAborted } from '../../kube/waiting.ts';
import { startMeter } from './server.ts';

// The sidecar that tells the operator how long nobody has used an API server.

/** The API server sends its last events as it stops. */
const lingerMs = 2000;

runProgram('usage-meter', async ({ log, signal }) => {
  const { values } = parseArgs({
    options: {
      receiver: { type: 'string' },
      'allow-cidr': { type: 'string', multiple: true },
      'deny-cidr': { type: 'string', multiple: true },
    },
  });
  const dialler = new Dialler({ allow: values['allow-cidr'], deny: values['deny-cidr'] });
  const receiver = values.receiver ? parseInlineKubeconfig(await readTextFile(values.receiver)) : undefined;
  await startMeter({ ports: usagePorts, receiver, dialler, log, signal: abortController().signal });
  log.info('listening');
  await untilAborted(signal);
  if (receiver) await sleep(lingerMs, undefined);
});
