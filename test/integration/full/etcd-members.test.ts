// The operator, the StatefulSet controller and real etcd processes.
import { rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { etcdHttpPort } from '../../../src/control-plane/etcd-members.ts';
import { handOver } from '../../../src/etcd/hand-over.ts';
import { Client } from '../../../src/kube/client.ts';
import {
  configMaps,
  deployments,
  persistentVolumeClaims,
  pods,
  statefulSets,
} from '../../../src/kube/resources.ts';
import { abortController } from '../../../src/kube/waiting.ts';
import { startGate } from '../../../src/servers/etcd-gate/gate.ts';
import { BareManagement } from '../../support/bare-management.ts';
import { capturedLog } from '../../support/captured-log.ts';
import { freePort } from '../../support/daemon.ts';
import { EtcdNodes } from '../../support/etcd-nodes.ts';
import { eventually } from '../../support/eventually.ts';
import { ManagedEtcd, patienceMs } from '../../support/managed-etcd.ts';

const management = new BareManagement();
const nodes = new EtcdNodes(management);
const names = ['etcd-0', 'etcd-1', 'etcd-2'];
const key = btoa('key');

async function expectKeptByAll(etcd: ManagedEtcd, value: string): Promise<void> {
  for (const name of names) {
    const { kvs } = await etcd.kv(name, 'range', { key });
    expect(atob(kvs[0].value)).toBe(value);
  }
}

async function leaderOf(etcd: ManagedEtcd): Promise<string> {
  const statuses = await Promise.all(names.map((name) => etcd.ask(name, (client) => client.status())));
  return names[statuses.findIndex(({ id, leader }) => id === leader)];
}

describe.concurrent('a managed etcd', { timeout: 3 * patienceMs }, () => {
  test('grows from one member to three when it gets zones, and only then restarts the first', async () => {
    const etcd = new ManagedEtcd('grows', management, nodes);
    await etcd.create({ nodeSelector: { 'topology.kubernetes.io/zone': 'zone-0' } });
    await etcd.condition('EtcdQuorumAvailable', 'True', '1 of 1');
    await etcd.kv('etcd-0', 'put', { key, value: btoa('from the first') });
    const first = await etcd.podUID('etcd-0');

    await etcd.patch({ nodeSelector: null });
    await etcd.events('EtcdMemberPromoted', 1);
    expect(await etcd.podUID('etcd-0')).toBe(first);
    await etcd.events('EtcdMemberPromoted', 2);
    expect(await etcd.events('EtcdMemberRestarted', 1)).toEqual(['etcd-0 is being restarted']);
    await eventually(async () => {
      const { spec } = await management.get(deployments, etcd.namespace, 'kube-apiserver');
      expect(spec.replicas).toBe(3);
    }, patienceMs);
    await etcd.condition('EtcdQuorumAvailable', 'True', '3 of 3');
    await expectKeptByAll(etcd, 'from the first');
    expect((await etcd.object()).status.state.volumes).toEqual(names.map((name) => `data-${name}`));
    await management.gone(configMaps, etcd.namespace, 'etcd-invitation');
  });

  test('replaces a member whose claim is deleted, but none once a quorum of volumes is lost', async () => {
    const etcd = new ManagedEtcd('loses', management, nodes);
    const { namespace } = etcd;
    const { client } = management;
    const ids = async (name: string) => (await etcd.ask(name, (each) => each.members())).map(({ id }) => id);
    await etcd.create();
    await etcd.kv('etcd-0', 'put', { key, value: btoa('kept') });
    const [founders, leader] = [await ids('etcd-0'), await leaderOf(etcd)];

    await client.delete(persistentVolumeClaims, { namespace, name: `data-${leader}` });
    await etcd.condition('EtcdRecoveryActive', 'True', leader);
    await etcd.condition('DataIntact', 'True');
    expect(await etcd.events('EtcdMemberPromoted', 1)).toEqual([expect.stringContaining(leader)]);
    await etcd.condition('EtcdRecoveryActive', 'False');
    await etcd.condition('EtcdQuorumAvailable', 'True', '3 of 3');
    await expectKeptByAll(etcd, 'kept');
    expect((await ids('etcd-0')).filter((id) => founders.includes(id))).toHaveLength(2);

    const lost = names.filter((name) => name !== leader);
    await etcd.patch({ pausedUntil: 'true' });
    await etcd.pauseArrived();
    for (const name of lost) await client.delete(persistentVolumeClaims, { namespace, name: `data-${name}` });
    for (const name of lost) await client.delete(pods, { namespace, name });
    await etcd.patch({ pausedUntil: null });
    await etcd.condition('DataIntact', 'False', `data-${lost[1]} is not the one that held the data`);
    await etcd.condition(
      'EtcdQuorumAvailable',
      'False',
      lost.map((name) => `${name} has an empty volume.`).join(' '),
    );
    await etcd.events('EtcdMemberRemoved', 1);
    const { kvs } = await etcd.kv(leader, 'range', { key, serializable: true });
    expect(atob(kvs[0].value)).toBe('kept');
  });

  test('restarts no member while another is down, and replaces one that comes back with an emptied volume', async () => {
    const etcd = new ManagedEtcd('waits', management, nodes);
    await etcd.create();
    await etcd.kv('etcd-0', 'put', { key, value: btoa('kept') });
    const others = () => Promise.all(names.slice(1).map((name) => etcd.podUID(name)));
    const [first, before] = [await etcd.podUID('etcd-0'), await others()];

    nodes.down.add(`${etcd.namespace}/etcd-0`);
    await etcd.condition('Degraded', 'True', 'etcd-0 has exited');
    await etcd.condition('EtcdQuorumAvailable', 'True', '2 of 3');
    await etcd.patch({ labels: { changed: 'yes' } });
    await eventually(
      async () => expect([first, undefined]).not.toContain(await etcd.podUID('etcd-0')),
      patienceMs,
    );
    rmSync(await nodes.volume(etcd.namespace, 'etcd-0'), { recursive: true });
    nodes.down.delete(`${etcd.namespace}/etcd-0`);
    await etcd.events('EtcdMemberRemoved', 1);
    expect(await others()).toEqual(before);

    await etcd.events('EtcdMemberRestarted', 2);
    await eventually(async () => {
      const { status } = await management.get(statefulSets, etcd.namespace, 'etcd');
      expect(status).toMatchObject({ updatedReplicas: 3, readyReplicas: 3 });
    }, patienceMs);
    await expectKeptByAll(etcd, 'kept');
  });

  test('reports a full database, and takes writes again once keys are deleted', async () => {
    const etcd = new ManagedEtcd('fills', management, nodes);
    const quota = 4 * 2 ** 20;
    await etcd.create({
      controlPlane: { components: { etcd: { extraArgs: [`--quota-backend-bytes=${quota}`] } } },
    });
    await etcd.condition('EtcdWithinQuota', 'True');
    // Or the operator might win back just enough, before the keys are deleted.
    await etcd.patch({ pausedUntil: 'true' });
    await etcd.pauseArrived();
    const value = btoa('x'.repeat(200_000));
    const fill = async (): Promise<void> => {
      for (let count = 0; count < 200; count++)
        await etcd.kv('etcd-0', 'put', { key: btoa(`fill/${count}`), value });
    };
    await expect(fill()).rejects.toThrow('429');
    // Any change to the StatefulSet spares the wait for the next check.
    await management.client.patch(
      statefulSets,
      { namespace: etcd.namespace, name: 'etcd' },
      { metadata: { labels: { look: 'now' } } },
    );
    await etcd.condition('EtcdWithinQuota', 'False', 'has reached its quota of 4 MiB');
    await etcd.condition('Degraded', 'True', 'refuses writes');

    await etcd.kv('etcd-0', 'deleterange', { key: btoa('fill/'), range_end: btoa('fill0') });
    await etcd.patch({ pausedUntil: null });
    await etcd.condition('EtcdWithinQuota', 'True');
    expect(await etcd.events('EtcdDefragmented', 3)).toEqual(names.map((name) => `${name} was defragmented`));
    await eventually(async () => {
      for (const name of names)
        expect((await etcd.ask(name, (each) => each.status())).sizeBytes).toBeLessThan(quota / 4);
    }, patienceMs);
    await etcd.kv('etcd-0', 'put', { key, value: btoa('again') });
    await expectKeptByAll(etcd, 'again');
  });

  test('drops no write that comes through a gate while its leadership moves', async ({ onTestFinished }) => {
    const etcd = new ManagedEtcd('moves', management, nodes);
    await etcd.create();
    const stop = abortController();
    onTestFinished(() => stop.abort());
    const serving = await Promise.all(names.map((name) => etcd.target(name)));
    const [tls, log] = [await etcd.tls('etcd-server-tls'), capturedLog().log];
    const [gates, writers] = [[], []];
    let [moving, written] = [true, 0];
    for (const member of serving) {
      const [listen, control] = [await freePort(), await freePort()].map((port) => ({
        host: '127.0.0.1',
        port,
      }));
      await startGate({
        listen,
        control,
        etcd: { ...member, port: etcdHttpPort },
        tls,
        log,
        signal: stop.signal,
      });
      gates.push({ ...member, ...control });
      const client = new Client({ server: `https://localhost:${listen.port}`, ...member.tls });
      onTestFinished(() => client.close());
      const isMoving = (): boolean => moving;
      writers.push(async () => {
        for (; isMoving(); written++)
          await client.request({ method: 'POST', path: '/v3/kv/put', body: { key } });
      });
    }

    const move = async (): Promise<void> => {
      for (let count = 0; count < 10; count++) {
        const from = names.indexOf(await leaderOf(etcd));
        const heir = names[(from + 1) % 3];
        const { id } = await etcd.ask(heir, (each) => each.status());
        await handOver({ leader: serving[from], to: id, serving, gates }, stop.signal);
        expect(await leaderOf(etcd)).toBe(heir);
      }
    };
    await Promise.all([move().finally(() => (moving = false)), ...writers.map((write) => write())]);
    expect(written).toBeGreaterThan(10);
    expect((await etcd.kv('etcd-0', 'range', { key })).kvs[0].version).toBe(String(written));
  });
});
