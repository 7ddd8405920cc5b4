// HYPERSHIFT_CHAOS_SEED chooses the schedule, and HYPERSHIFT_CHAOS_FAULTS, a pattern, narrows it.
import { expect, test } from 'vitest';
import { restartAnnotation } from '../../src/api/annotation-settings.ts';
import { type Fault, faults } from '../support/chaos/faults.ts';
import { runChaos } from '../support/chaos/run.ts';
import { eventually } from '../support/eventually.ts';
import { Hosted, slowMs } from '../support/hosted.ts';
import { Pool } from '../support/pool.ts';
import { webDeployment, webService } from '../support/sandbox-workloads.ts';
import { scenario } from '../support/scenario.ts';

const { HYPERSHIFT_CHAOS_SEED: seed = '1', HYPERSHIFT_CHAOS_FAULTS: pattern = '' } = process.env;
const clusters = [new Hosted('left'), new Hosted('right')];
const [{ sandbox }] = clusters;

scenario(clusters, async () => {
  await sandbox.hypershift(['dev', 'up', '--nodes=3']);
  await sandbox.hypershift(['install', '--replicas=2', '--wait-until-available']);
  for (const cluster of clusters) {
    await cluster.create(1, '--control-plane-availability-policy=HighlyAvailable');
    await cluster.condition('Progressing', 'False');
    await cluster.start(webDeployment('web', 1), webService('web'));
  }
});

const changes = [
  ({ cluster, pick }) => new Pool(cluster, cluster.name).patch({ replicas: pick([1, 2]) }),
  ({ cluster, pick }) => {
    const scheduler = { extraArgs: [`--v=${pick([1, 2, 3])}`] };
    return cluster.patch({ spec: { controlPlane: { components: { 'kube-scheduler': scheduler } } } });
  },
  ({ cluster, pick }) =>
    cluster.patch({ metadata: { annotations: { [restartAnnotation]: pick(['a', 'b']) } } }),
  ({ cluster, pick }) => cluster.kubectl(['scale', 'deployment/web', `--replicas=${pick([1, 2])}`]),
];

test(`seed ${seed} loses no write, leaks nothing, and converges with a truthful status`, async () => {
  const chosen = Object.keys(faults).filter((name) => new RegExp(pattern).test(name)) as Fault[];
  expect(chosen).not.toEqual([]);
  await runChaos(clusters, { seed: Number(seed), faults: chosen, changes });
  for (const cluster of clusters)
    await eventually(
      async () => expect(await cluster.fetchFrom('deployment/web', 'http://web')).toBe('web'),
      slowMs,
    );
});

test('the clusters then go without a trace', async () => {
  for (const cluster of clusters) {
    await cluster.destroy();
    await cluster.expectNothingLeft();
  }
});
