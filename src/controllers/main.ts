import { readFile } from 'node:fs/promises';
import { hostname } from 'node:os';
import { operatorLeaseName } from '../api/names.ts';
import { Client } from '../kube/client.ts';
import { contentHash } from '../kube/content-hash.ts';
import { serveHealth } from '../kube/health.ts';
import { loadConnection } from '../kube/kubeconfig.ts';
import { runAsLeader } from '../kube/leader-election.ts';
import { runProgram } from '../kube/program.ts';
import { parseOperatorFlags } from './flags.ts';
import { OperatorMeter } from './metrics/meter.ts';
import { runOperator } from './operator.ts';
import { imageOfOwnPod } from './own-image.ts';

/** Changes with anything that changes what we render. */
async function revisionOf(settings: object): Promise<string> {
  return contentHash({ code: await readFile(new URL(import.meta.url), 'utf8'), ...settings }, 12);
}

runProgram('operator', async ({ log, signal }) => {
  const { healthPort, healthHost, kubeconfig, context, ...flags } = parseOperatorFlags(process.argv.slice(2));
  const { namespace, dialler, registryOverrides = [], assignsUserIDs } = flags;
  const meter = new OperatorMeter();
  const client = new Client(await loadConnection({ kubeconfig, context }), {
    onReply: meter.repliesOf('management'),
  });
  await serveHealth({ host: healthHost, port: healthPort, signal, metrics: () => meter.scrape() });

  const ownImage =
    flags.ownImage ?? (await imageOfOwnPod(client, { namespace, name: process.env.POD_NAME }, signal));
  const revision = await revisionOf({ ownImage, ranges: dialler.ranges, assignsUserIDs, registryOverrides });

  const lease = { namespace, name: operatorLeaseName };
  const identity = process.env.POD_NAME ?? `${hostname()}-${process.pid}`;
  // Long, because a burst of new clusters can starve us or the API server, and losing the lease ends the process.
  // A clean stop releases it and a restarted container takes it back, so only a lost node waits this long.
  const leaseSeconds = 90;
  await runAsLeader({ client, log, lease, leaseSeconds, identity, signal }, (leading) =>
    runOperator({ ...flags, client, log, meter, ownImage, revision }, leading),
  );
});
