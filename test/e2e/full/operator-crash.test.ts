import { expect, test } from 'vitest';
import { eventually } from '../../support/eventually.ts';
import { Hosted, slowMs } from '../../support/hosted.ts';
import { operatorKiller } from '../../support/operator-killer.ts';
import { webPod } from '../../support/sandbox-workloads.ts';
import { scenario } from '../../support/scenario.ts';

const cluster = new Hosted('crash');
const { sandbox } = cluster;

scenario([cluster]);
const killOperator = operatorKiller(sandbox);

test('killing the operator in the middle of a create changes no outcome', async () => {
  await sandbox.hypershift(['install', '--wait-until-available']);
  await cluster.begin(2);
  await eventually(() => cluster.secret('root-ca', 'ca.crt'));
  const rootCA = await cluster.secret('root-ca', 'ca.crt');
  await killOperator();
  await eventually(async () => expect(await cluster.machines()).not.toEqual([]), slowMs);
  await killOperator();

  await sandbox.kubectl([
    'wait',
    'nodepool',
    '--namespace=clusters',
    'crash',
    '--for=condition=Ready',
    '--timeout=180s',
  ]);
  await cluster.condition('Available', 'True');
  await cluster.condition('DataPlaneConnectionAvailable', 'True');
  await cluster.saveKubeconfig();
  await cluster.start(webPod('web'));
  expect(await cluster.fetchFrom('web', 'http://127.0.0.1:8080/')).toBe('web');
  expect(await cluster.machines()).toHaveLength(2);
  expect(await cluster.secret('root-ca', 'ca.crt')).toBe(rootCA);
});

test('killing it in the middle of a delete leaves nothing behind', async () => {
  await sandbox.kubectl(['delete', 'hostedcluster', '--namespace=clusters', 'crash', '--wait=false']);
  await cluster.condition('HostedClusterDestroyed', 'False');
  await killOperator(async () => expect(await cluster.object()).toBeDefined());
  await eventually(() => cluster.expectNothingLeft(), slowMs);
});
