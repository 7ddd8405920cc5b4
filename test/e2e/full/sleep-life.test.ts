// What puts a cluster to sleep, what does not wake it, and what happens to it meanwhile.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, afterAll, test } from 'vitest';
import { findCondition } from '../../../src/api/conditions.ts';
import { leaveMarks } from '../../support/backups.ts';
import { eventually } from '../../support/eventually.ts';
import { Hosted, slowMs } from '../../support/hosted.ts';
import { ownHost } from '../../support/own-host.ts';
import { Pool } from '../../support/pool.ts';
import { Workloads, webPod } from '../../support/sandbox-workloads.ts';
import { scenario } from '../../support/scenario.ts';

const cluster = new Hosted('dozer');
const { sandbox } = cluster;
const pool = new Pool(cluster, 'dozer');
const hosts = new Workloads(sandbox);
const state = async () => (await cluster.object()).status.state;
const untilAsleep = (reason: string) =>
  eventually(
    async () =>
      expect(findCondition(await cluster.object(), 'Asleep')).toMatchObject({ status: 'True', reason }),
    slowMs,
  );
let expectMarks;

scenario([cluster], async () => {
  await hosts.createNamespace();
  await cluster.create(
    1,
    '--release-image=kubernetes:1.33.4',
    `--machine-cidr=${sandbox.addresses.machines.cidr}`,
  );
  await cluster.start(webPod('web'));
  expectMarks = await leaveMarks(cluster);
});
afterAll(() => hosts.deleteNamespace());

test("idle, it stays up for a user's pod until the spec says otherwise, although its node keeps calling", async () => {
  await cluster.patch({ spec: { sleep: { afterIdle: '10s' } } });
  await cluster.condition('Asleep', 'False', 'its machines run the pod default/web');
  expect(await cluster.machines()).toHaveLength(1);
  await cluster.patch({ spec: { sleep: { evictWorkloads: true } } });
  await untilAsleep('Idle');
  expect(await cluster.machines()).toEqual([]);
  await cluster.patch({ spec: { sleep: null } });
});

test('upgraded in its sleep, it takes the release without a machine and goes on sleeping', async () => {
  await cluster.patch({ spec: { release: { image: 'kubernetes:1.34.3' } } });
  await eventually(async () => {
    const [latest] = (await cluster.object()).status.version.history;
    expect(latest).toMatchObject({ version: '1.34.3', state: 'Completed' });
    expect(await cluster.machines()).toEqual([]);
  }, slowMs);
  await untilAsleep('Idle');
});

test('rotated in its sleep, it ends with new keys and goes on sleeping', { timeout: 600_000 }, async () => {
  const [before, ca] = [await state(), await cluster.secret('root-ca', 'ca.crt')];
  await cluster.hypershift('rotate', 'encryption-key');
  await eventually(async () => {
    const { encryption } = await state();
    expect(encryption).not.toEqual(before.encryption);
    expect(encryption.stage).toBe('Completed');
  }, slowMs);
  await untilAsleep('Idle');

  await cluster.hypershift('rotate', 'ca', '--grace-period=1s');
  await eventually(async () => {
    expect(await cluster.secret('root-ca', 'ca.crt')).not.toContain(ca);
    expect((await state()).rotation).toBeUndefined();
  }, 2 * slowMs);
  await untilAsleep('Idle');
  expect(await cluster.countOf('WakingUp')).toBe(0);
});

test('wake brings back its data and its pool', async () => {
  await cluster.hypershift('wake', 'cluster', '--wait', '--timeout=3m');
  await cluster.saveKubeconfig();
  await pool.settled(1);
  await expectMarks();
  expect(await cluster.kubectl(['version'])).toContain('Server Version: v1.34.3');
});

test('a node that we do not manage runs on and calls in vain, while a user still wakes it', async () => {
  await hosts.start(...ownHost('own', await pool.userData()));
  await eventually(() => cluster.kubectl(['wait', '--for=condition=Ready', 'node/own']), slowMs);
  await cluster.sleep();
  const wakes = await cluster.countOf('WakingUp');
  const log = join(
    sandbox.folder({ machine: 'own', namespace: hosts.namespace }),
    'root/var/log/kubelet.service.log',
  );
  await eventually(
    () => expect(readFileSync(log, 'utf8').split('the cluster is asleep').length).toBeGreaterThan(10),
    slowMs,
  );
  expect(await cluster.countOf('WakingUp')).toBe(wakes);
  expect(await cluster.kubectl(['get', 'ns'])).toContain('kube-system');
  await hosts.kubectl('delete', 'machine', 'own');
});

test('a schedule puts it to sleep in its own time zone', async () => {
  await pool.settled(1);
  const timeZone = 'Asia/Kathmandu';
  const format = new Intl.DateTimeFormat('en-GB', { timeZone, timeStyle: 'short' });
  const cron = (inMs: number) =>
    `${format
      .format(Date.now() + inMs)
      .split(':')
      .toReversed()
      .join(' ')} * * *`;
  await cluster.patch({
    spec: { sleep: { schedules: [{ sleep: cron(65_000), wake: cron(3_600_000), timeZone }] } },
  });
  await untilAsleep('Schedule');
});

test('deleted in its sleep, it leaves nothing, and the activator goes with the last sleeper', async () => {
  await cluster.destroy();
  await cluster.expectNothingLeft();
  await eventually(async () =>
    expect(await sandbox.kubectl(['get', 'deployments', '--namespace=hypershift'])).not.toContain(
      'activator',
    ),
  );
});
