import { readFile } from 'node:fs/promises';
import { hostname } from 'node:os';
import { parseArgs } from 'node:util';
import { Client } from '../kube/client.ts';
import { contentHash } from '../kube/content-hash.ts';
import { Dialler } from '../kube/dialler.ts';
import { serveHealth } from '../kube/health.ts';
import { loadConnection } from '../kube/kubeconfig.ts';
import { runAsLeader } from '../kube/leader-election.ts';
import { runProgram } from '../kube/program.ts';
import { runOperator } from './operator.ts';

runProgram('operator', async ({ log, signal }) => {
  const { values } = parseArgs({
    options: {
      namespace: { type: 'string', default: 'hypershift' },
      'control-plane-operator-image': { type: 'string' },
      'health-port': { type: 'string', default: '8081' },
      'allow-cidr': { type: 'string', multiple: true },
      'deny-cidr': { type: 'string', multiple: true },
      'rollout-batch-size': { type: 'string' },
    },
  });
  const ownImage = values['control-plane-operator-image'];
  if (!ownImage) throw new Error('--control-plane-operator-image is required');

  const dialler = new Dialler({ allow: values['allow-cidr'], deny: values['deny-cidr'] });
  const client = new Client(await loadConnection());
  await serveHealth({ port: Number(values['health-port']), signal });

  const rolloutBatchSize = batchSizeOf(values['rollout-batch-size']);
  const code = await readFile(new URL(import.meta.url), 'utf8');
  const revision = contentHash({ code, ownImage, ranges: dialler.ranges }, 12);

  const lease = { namespace: values.namespace, name: 'hypershift-operator' };
  const identity = process.env.POD_NAME ?? `${hostname()}-${process.pid}`;
  // Long, because a burst of new clusters can starve us or the API server, and losing the lease ends the process.
  // A clean stop releases it and a restarted container takes it back, so only a lost node waits this long.
  const leaseSeconds = 90;
  await runAsLeader({ client, log, lease, leaseSeconds, identity, signal }, (leading) =>
    runOperator(
      { client, log, dialler, namespace: values.namespace, ownImage, revision, rolloutBatchSize },
      leading,
    ),
  );
});

function batchSizeOf(text: string | undefined): number | undefined {
  if (text === undefined) return undefined;
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new Error(`--rollout-batch-size must be 1 or more, not "${text}"`);
  return Number(text);
}
