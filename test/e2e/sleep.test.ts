// One cluster with a node: it is backed up, restored in place, put to sleep and woken.
import { once } from 'node:events';
import { connect } from 'node:net';
import { test, expect } from 'vitest';
import { revisionOf, scratchPath, keyFile, leaveMarks } from '../support/backups.ts';
import { machineIDs } from '../support/fleet.ts';
import { Hosted } from '../support/hosted.ts';
import { Pool } from '../support/pool.ts';
import { webPod } from '../support/sandbox-workloads.ts';
import { scenario } from '../support/scenario.ts';

const cluster = new Hosted('sleeper');
const pool = new Pool(cluster, 'sleeper');
const backup = [`--file=${scratchPath('sleeper.backup')}`, `--key-file=${keyFile()}`];
let expectMarks;

scenario([cluster], async () => {
  await cluster.create(1);
  await cluster.start(webPod('web'));
  expectMarks = await leaveMarks(cluster);
});

test('a restore in place needs --force, undoes later writes, moves versions forward and keeps the node', async () => {
  await cluster.hypershift('backup', 'create', ...backup);
  expect((await cluster.object()).status.backup.lastSuccess.location).toBe('sleeper.backup');
  await cluster.kubectl(['delete', 'secret', 'launch']);
  await cluster.kubectl(['create', 'configmap', 'later']);
  const [revision, machines] = [await revisionOf(cluster), await machineIDs(cluster)];

  await expect(cluster.hypershift('backup', 'restore', ...backup)).rejects.toThrow(
    'With --force it is overwritten',
  );
  await cluster.hypershift('backup', 'restore', ...backup, '--force', '--wait', '--timeout=3m');

  await expectMarks();
  await expect(cluster.kubectl(['get', 'configmap', 'later'])).rejects.toThrow('NotFound');
  expect(await revisionOf(cluster)).toBeGreaterThan(revision);
  expect(await machineIDs(cluster)).toEqual(machines);
  expect(await cluster.fetchFrom('web', 'http://127.0.0.1:8080/')).toBe('web');
});

test('asleep it has no pod and no machine, and neither a port scan nor a backup wakes it', async () => {
  await cluster.sleep();
  expect(await cluster.machines()).toEqual([]);
  await cluster.condition('Available', 'False', 'A connection to its API wakes it');

  const { host, port } = (await cluster.object()).status.controlPlaneEndpoint;
  for (const probe of ['', 'GET /healthz HTTP/1.1\r\n\r\n', '\x16\x03\x01\x02\x00\x01']) {
    const socket = connect(port, host);
    await once(socket, 'connect');
    await once(socket.end(probe).resume(), 'close');
  }
  await cluster.hypershift('backup', 'create', ...backup);
  await cluster.untilNoPods();
  expect(await cluster.countOf('WakingUp')).toBe(0);
});

test('50 kubectl at once are all served by one wake-up, and the pool returns to its size', async () => {
  const answers = await Promise.all(Array.from({ length: 50 }, () => cluster.kubectl(['get', 'ns'])));
  for (const answer of answers) expect(answer).toContain('kube-system');
  expect(await cluster.countOf('WakingUp')).toBe(1);
  await pool.settled(1);
  await expectMarks();
});
