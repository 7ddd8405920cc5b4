// A cluster with a stable host name goes to a second management cluster, under a client that writes all the time.
import { spawn } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { afterAll, expect, test, inject } from 'vitest';
import { loadConnection } from '../../src/kube/kubeconfig.ts';
import { leaveMarks } from '../support/backups.ts';
import { eventually } from '../support/eventually.ts';
import { podsOnNodes } from '../support/fleet.ts';
import { Hosted, slowMs } from '../support/hosted.ts';
import { webPod } from '../support/sandbox-workloads.ts';
import { scenario } from '../support/scenario.ts';
import { makeManagementCluster } from '../support/second-management.ts';
import { Writer } from '../support/writer.ts';

const [second, cluster] = [new Hosted('second'), new Hosted('mover')];
const { sandbox } = cluster;
const name = 'api.mover.example.test';
const move = ['move', 'cluster', '--name=mover', `--to-kubeconfig=${second.kubeconfig}`, '--timeout=3m'];
const addresses = { here: '', there: '' };
let [address, writer, pods, machines, expectMarks] = [];

/** What the administrator's DNS would do. */
async function pointTo(place: string): Promise<void> {
  address = place;
  sandbox.addOutsideName(name, place);
  const text = readFileSync(cluster.kubeconfig, 'utf8');
  writeFileSync(cluster.kubeconfig, text.replace(/https:\/\/[\d.]+/, `https://${place}`));
}

scenario([cluster, second], async () => {
  addresses.here = await sandbox.kubectl([
    'get',
    'nodes',
    '-o=jsonpath={.items[0].status.addresses[0].address}',
  ]);
  address = addresses.here;
  sandbox.addOutsideName(name, address);
  await Promise.all([
    cluster.create(1, `--external-api-server-address=${name}`),
    second.create(1).then(async () => (addresses.there = await makeManagementCluster(second))),
  ]);
  await cluster.start(webPod('web'));
  expectMarks = await leaveMarks(cluster);
  await cluster.kubectl([
    'wait',
    '--for=condition=Ready',
    'pods',
    '--all',
    '--all-namespaces',
    '--timeout=90s',
  ]);
  [pods, machines] = [await podsOnNodes(cluster), await providerIDs(sandbox.kubeconfig)];
  const connection = await loadConnection({ kubeconfig: cluster.kubeconfig });
  writer = new Writer(() => ({ ...connection, server: connection.server.replace(addresses.here, address) }));
});
afterAll(() => writer?.stop());

function providerIDs(kubeconfig: string): Promise<string> {
  const query = ['get', 'machines', `--namespace=${cluster.namespace}`, '-o=jsonpath={..status.providerID}'];
  return sandbox.kubectl(query, { kubeconfig });
}

/** It takes writes again, has every one that it ever acknowledged, and runs the same pods. */
async function expectUnharmed(): Promise<void> {
  const count = writer.acknowledged.length;
  await eventually(() => expect(writer.acknowledged.length).toBeGreaterThan(count), slowMs);
  const acknowledged = [...writer.acknowledged];
  const stored = await cluster.kubectl(['get', 'configmaps', '-o=jsonpath={..metadata.name}']);
  expect(stored.split(' ')).toEqual(expect.arrayContaining(acknowledged));
  expect(await cluster.fetchFrom('web', 'http://127.0.0.1:8080/')).toBe('web');
  expect(await podsOnNodes(cluster)).toBe(pods);
}

/** Kills the command once the source, or the target, shows `sign`. */
async function interruptAt(kubeconfig: string, path: string, sign: RegExp): Promise<void> {
  const command = spawn(process.execPath, ['bin/hypershift', ...move], { env: sandbox.env, stdio: 'ignore' });
  const query = ['get', 'hostedcluster/mover', '--namespace=clusters', `-o=jsonpath={${path}}`];
  try {
    await eventually(async () => expect(await sandbox.kubectl(query, { kubeconfig })).toMatch(sign), slowMs);
  } finally {
    command.kill('SIGKILL');
  }
}

const halt = String.raw`.metadata.annotations.hypershift\.openshift\.io/halt`;

test('a change of address is told first, and needs --yes', async () => {
  await expect(
    sandbox.hypershift([...move, '--external-api-server-address=other.example.test']),
  ).rejects.toThrow('its addresses would change. Nothing was changed');
  expect(await sandbox.hypershift([...move, '--dry-run'])).toContain(
    `These names must lead to the new management cluster, unless external-dns sees to that: ${name}`,
  );
  expect(await second.kubectl(['get', 'hostedclusters', '--all-namespaces', '-o=name'])).toBe('');
  expect(writer.failures).toEqual([]);
});

test.runIf(inject('isFullSuite')).for([
  { step: 'the source stops', kubeconfig: sandbox.kubeconfig, path: halt, sign: /Leaving/ },
  { step: 'the target is filled', kubeconfig: second.kubeconfig, path: halt, sign: /Restoring/ },
  {
    step: 'the target awaits the snapshot',
    kubeconfig: second.kubeconfig,
    path: '.status.components',
    sign: /etcd/,
  },
])('killed while $step, it is rolled back (in the full suite)', async ({ kubeconfig, path, sign }) => {
  await interruptAt(kubeconfig, path, sign);
  await sandbox.hypershift([...move, '--rollback', '--wait']);
  await expectUnharmed();
  expect(await second.kubectl(['get', 'hostedclusters', '--all-namespaces', '-o=name'])).toBe('');
  await eventually(
    async () => expect(await second.kubectl(['get', 'ns'])).not.toContain(cluster.namespace),
    slowMs,
  );
});

test('killed half way and run again, it loses no write and restarts no pod', async () => {
  await interruptAt(second.kubeconfig, halt, /Restoring/);
  await cluster.condition('Available', 'False', 'It is moving to another management cluster');
  await sandbox.hypershift(move);
  await pointTo(addresses.there);
  await expectUnharmed();
  expect(await providerIDs(second.kubeconfig)).toBe(machines);
  await cluster.condition('Available', 'False', 'It has moved');
});

test.runIf(inject('isFullSuite'))(
  'rolled back after it has run there, it brings its new writes along (in the full suite)',
  async () => {
    await sandbox.hypershift([...move, '--rollback']);
    await pointTo(addresses.here);
    await expectUnharmed();
    await expectMarks();
    await sandbox.hypershift(move);
    await pointTo(addresses.there);
    await expectUnharmed();
  },
);

test('deleting the source harms no worker', async () => {
  await cluster.destroy();
  await expectUnharmed();
  const wait = ['wait', '--namespace=clusters', '--timeout=90s'];
  await second.kubectl([...wait, 'hostedcluster/mover', '--for=condition=Available']);
  await second.kubectl([...wait, 'nodepool/mover', '--for=jsonpath={.status.replicas}=1']);
});

test('it moves back to where nothing is left of it, and is then destroyed with its machine', async () => {
  const back = ['move', 'cluster', '--name=mover', `--to-kubeconfig=${sandbox.kubeconfig}`, '--timeout=3m'];
  await sandbox.hypershift(back, { kubeconfig: second.kubeconfig });
  await pointTo(addresses.here);
  await expectUnharmed();
  await expectMarks();
  await writer.stop();
  await cluster.destroy();
  await cluster.expectNothingLeft();
});
