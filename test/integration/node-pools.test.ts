import { describe, expect, test } from 'vitest';
import { machines } from '../../src/api/machine.ts';
import { labels } from '../../src/api/names.ts';
import { nodePools } from '../../src/api/node-pool.ts';
import { poolGroup } from '../../src/guest/kubeadm.ts';
import { updaterRef } from '../../src/guest/node-updater.ts';
import {
  certificateSigningRequests,
  configMaps,
  manifest,
  nodes,
  podDisruptionBudgets,
  pods,
  secrets,
} from '../../src/kube/resources.ts';
import { encodeData } from '../../src/kube/secret-data.ts';
import { openPayload, payloadName } from '../../src/node-config/sealed-payload.ts';
import { BarePools } from '../support/bare-pools.ts';
import { runCli } from '../support/cli.ts';
import { eventually } from '../support/eventually.ts';
import { configMapOf, kubeletConfig } from '../support/node-config.ts';
import { doomedClient } from '../support/operator.ts';
import { webPod } from '../support/sandbox-workloads.ts';
import { signingRequest } from '../support/signing-request.ts';

const pools = new BarePools();
const { management } = pools;
const namespace = 'clusters-local';
const older = { release: { image: 'kubernetes:1.33.4' } };
const newer = { release: { image: 'kubernetes:1.34.3' } };
const onNone = { clusterName: 'none', platform: { type: 'None' } };
const replacing = (more) => ({ management: { upgradeType: 'Replace', ...more } });
const restart = { annotations: { 'hypershift.openshift.io/restart-date': 'now' } };
const cli = (...args) => runCli(args, management.server.kubeconfig);
const setConfig = (name, settings) =>
  pools.client.apply(configMaps, configMapOf(name, [kubeletConfig(settings)]));
const setPodStatus = (ref, status) => pools.client.patch(pods, ref, { status }, { subresource: 'status' });

async function objectsOf(pool) {
  const selection = { namespace, labelSelector: `${labels.nodePool}=${pool}` };
  const all = [
    ...(await pools.client.list(secrets, selection)),
    ...(await pools.client.list(configMaps, selection)),
  ];
  return all.map(({ metadata }) => metadata.name).toSorted();
}

/** A running pod that its budget does not let go. Without a kubelet, only one with no grace period ever ends. */
async function guardedPod(name, nodeName) {
  const metadata = { namespace: 'default', name };
  const pod = webPod(name, { nodeName });
  await pools.client.create(pods, { ...pod, metadata: { ...pod.metadata, ...metadata } });
  await setPodStatus(metadata, { phase: 'Running', conditions: [{ type: 'Ready', status: 'True' }] });
  const spec = { minAvailable: 1, selector: { matchLabels: { app: name } } };
  await pools.client.create(podDisruptionBudgets, manifest(podDisruptionBudgets, { metadata, spec }));
  return metadata;
}

describe.concurrent('a pool', () => {
  test('with an invalid config names the line and rolls nothing, but still scales on the last valid one', async () => {
    await setConfig('typo', { maxPods: 50 });
    await pools.create('typo', { ...older, config: [{ name: 'typo' }] });
    const before = await pools.settled('typo');
    await setConfig('typo', { maxPod: 60 });
    await pools.condition(
      'typo',
      'ValidMachineConfig',
      'False',
      'ConfigMap clusters/typo, line 7: spec.kubeletConfig.maxPod',
    );
    await pools.patch('typo', { ...newer, replicas: 3 });
    expect(await pools.settled('typo', 3)).toEqual(expect.arrayContaining(before));
    expect(new Set((await pools.machines('typo')).map(({ spec }) => spec.revision)).size).toBe(1);

    await setConfig('typo', { maxPods: 60 });
    expect(
      (await pools.settled('typo', 3, { version: '1.34.3' })).filter((name) => before.includes(name)),
    ).toEqual([]);
  });

  test('whose new machines never join stops and says so, even with autoRepair', async () => {
    await pools.create('stuck', replacing({ autoRepair: true }));
    const before = await pools.settled('stuck');
    pools.unbootable.add('stuck');
    await pools.patch('stuck', { ...older, ...replacing({ repair: { startupTimeout: '1s' } }) });
    await pools.condition(
      'stuck',
      'RolloutHealthy',
      'False',
      'it is launched, but has not fetched its Ignition config',
    );
    await pools.condition('stuck', 'Ready', 'True');
    expect(await pools.names('stuck')).toHaveLength(3);

    await pools.patch('stuck', newer);
    expect(await pools.settled('stuck')).toEqual(before);
  });

  test('with OnDelete replaces the machine that is deleted, after a drain that waits for the budget', async () => {
    await pools.create('manual', { ...older, ...replacing({ replace: { strategy: 'OnDelete' } }) });
    const [first, second] = await pools.settled('manual');
    const pod = await guardedPod('manual', first);
    await pools.patch('manual', newer);
    await pools.condition('manual', 'UpdatingVersion', 'True', 'Delete an old Machine');
    await pools.client.delete(machines, { namespace, name: first });

    await pools.condition(
      'manual',
      'AllMachinesReady',
      'False',
      'default/manual: its disruption budget has no room',
    );
    expect(pools.running.has(first)).toBe(true);
    expect((await pools.client.get(nodes, { name: first })).spec.unschedulable).toBe(true);
    await pools.client.delete(podDisruptionBudgets, pod);
    expect(await pools.settled('manual', 2, { updatedReplicas: 1 })).toContain(second);
    expect(await pools.client.get(nodes, { name: first })).toBeUndefined();
  });

  test('gives a drain up after nodeDrainTimeout, and then waits for volumes until nodeVolumeDetachTimeout', async () => {
    await pools.create('hasty', { replicas: 1, nodeDrainTimeout: '1s' });
    const [name] = await pools.settled('hasty', 1);
    await guardedPod('hasty', name);
    await pools.client.patch(
      nodes,
      { name },
      { status: { volumesAttached: [{ name: 'disk', devicePath: '' }] } },
      { subresource: 'status' },
    );
    await pools.patch('hasty', { replicas: 0 });
    await pools.condition('hasty', 'AllMachinesReady', 'False', 'waiting for volumes to detach');
    await pools.patch('hasty', { nodeVolumeDetachTimeout: '1ms' });
    await pools.settled('hasty', 0);
  });

  test('repairs nothing while too many nodes are unready together', async () => {
    await pools.create('sick', { replicas: 3 });
    const names = await pools.settled('sick', 3);
    for (const name of names) await pools.setReady(name, 'Unknown');
    await pools.condition('sick', 'AllNodesHealthy', 'False', '3 of 3');
    await eventually(async () =>
      expect(JSON.stringify(await pools.machines('sick')).match(/NodeNotReady/g)).toHaveLength(3),
    );
    await pools.patch('sick', replacing({ autoRepair: true }), {
      annotations: { 'hypershift.openshift.io/machine-health-check-timeout': '1ms' },
    });
    await pools.condition('sick', 'AutorepairEnabled', 'True', '3 machines are unhealthy together');
    expect(await pools.names('sick')).toEqual(names);

    await pools.setReady(names[0], 'True');
    expect((await pools.settled('sick', 3)).filter((name) => names.includes(name))).toEqual([names[0]]);
  });

  test("changes its nodes' labels and taints, leaves those of others, and replaces no machine", async () => {
    const taint = (key, value) => ({ key, value, effect: 'NoSchedule' });
    await pools.create('marked', {
      replicas: 1,
      nodeLabels: { a: '1', b: '1' },
      taints: [taint('a', '1'), taint('b', '1')],
    });
    const [name] = await pools.settled('marked', 1);
    const marks = async () => {
      const { metadata, spec } = await pools.client.get(nodes, { name });
      const all: string[][] = [
        ...Object.entries(metadata.labels),
        ...spec.taints.map(({ key, value }) => [`taint-${key}`, value]),
      ];
      return all
        .filter(([key]) => !key.includes('/'))
        .map((pair) => pair.join('='))
        .toSorted();
    };
    await eventually(async () => expect(await marks()).toEqual(['a=1', 'b=1', 'taint-a=1', 'taint-b=1']));
    await management.server.kubectl(['label', 'node', name, 'theirs=1']);
    await management.server.kubectl(['taint', 'node', name, 'theirs=1:NoSchedule']);

    await pools.patch('marked', { nodeLabels: { a: null, b: '2' }, taints: [taint('b', '2')] });
    await eventually(async () =>
      expect(await marks()).toEqual(['b=2', 'taint-b=2', 'taint-theirs=1', 'theirs=1']),
    );
    expect(await pools.settled('marked', 1)).toEqual([name]);
  });

  test('rotates its token when it is due, with an overlap, and its user data follows', async () => {
    await pools.create('keys', { replicas: 1 });
    const names = await pools.settled('keys', 1);
    const { revision } = (await pools.pool('keys')).status;
    const token = async () =>
      atob(/Bearer ([^"]+)/.exec((await cli('create', 'user-data', '--nodepool=keys')).stdout)[1]);
    const opened = async (text) => {
      const sealed = (await pools.client.list(configMaps, { namespace })).flatMap(
        ({ data }) => data?.[payloadName(text)] ?? [],
      );
      return sealed.map((each) => String(openPayload(text, each)));
    };
    const expireIn = (key, ms) =>
      pools.client.patch(
        secrets,
        { namespace, name: `token-keys-${revision}` },
        { data: encodeData({ [key]: new Date(Date.now() + ms).toISOString() }) },
      );
    const old = await token();

    await expireIn('expires', 3_600_000);
    await management.get(configMaps, namespace, `old-payload-keys-${revision}`);
    const fresh = await token();
    expect(fresh).not.toBe(old);
    await eventually(async () => expect(await opened(old)).toEqual(await opened(fresh)));
    expect(await opened(old)).toEqual([expect.stringContaining('nodePool=keys,')]);

    await expireIn('old_expires', 1000);
    await eventually(async () => expect(await opened(old)).toEqual([]));
    expect(await pools.settled('keys', 1, { revision })).toEqual(names);
    expect(management.operator.logged()).not.toMatch(`${old}`);
  });

  test('of hosts updates them in place a drained batch at a time, and leaves a cordon that it did not set', async () => {
    await pools.create('hosts', { ...onNone, ...older, replicas: 3, management: { upgradeType: 'InPlace' } });
    // As the first release's nodes are, without a revision.
    for (const name of ['host-a', 'host-b'])
      await pools.addNode(name, { [labels.nodePool]: 'hosts' }, { cluster: 'none', version: '1.33.4' });
    await pools.client.patch(nodes, { name: 'host-b' }, { spec: { unschedulable: true } });
    const pod = await guardedPod('hosts', 'host-a');
    await pools.settled('hosts', 0, { replicas: 2, updatedReplicas: 2 });
    const updater = (name) => pools.client.get(pods, updaterRef(name));

    await pools.patch('hosts', newer);
    await pools.condition(
      'hosts',
      'UpdatingVersion',
      'True',
      'Node host-a: cannot evict the pod default/hosts',
    );
    expect(await updater('host-a')).toBeUndefined();
    await pools.client.delete(podDisruptionBudgets, pod);
    await eventually(async () => expect(await updater('host-a')).toBeDefined());
    expect([await pools.client.get(pods, pod), await updater('host-b')]).toEqual([undefined, undefined]);
    for (const name of ['host-a', 'host-b'])
      await eventually(() => setPodStatus(updaterRef(name), { phase: 'Succeeded' }));

    await pools.settled('hosts', 0, { replicas: 2, updatedReplicas: 2 });
    const cordons = ['host-a', 'host-b'].map(
      async (name) => (await pools.client.get(nodes, { name })).spec.unschedulable,
    );
    expect(await Promise.all(cordons)).toEqual([undefined, true]);
  });

  test('of hosts counts a node that joined with its kubeadm token, and never updates it', async () => {
    await pools.create('by.kubeadm', {
      ...onNone,
      replicas: 1,
      management: { upgradeType: 'InPlace' },
      nodeLabels: { a: 'b' },
    });
    await pools.addNode('joined', {}, { version: '1.33.4' });
    const spec = {
      request: btoa(await signingRequest('joined', [])),
      signerName: 'kubernetes.io/kube-apiserver-client-kubelet',
      usages: ['digital signature', 'client auth'],
    };
    const as = [
      '--as=system:bootstrap:abcdef',
      `--as-group=${poolGroup('by.kubeadm')}`,
      '--as-group=system:masters',
    ];
    await management.server.kubectl(
      [...as, 'create', '-f', '-'],
      JSON.stringify(manifest(certificateSigningRequests, { metadata: { name: 'joined' }, spec })),
    );
    await pools.client.patch(
      certificateSigningRequests,
      { name: 'joined' },
      { status: { conditions: [{ type: 'Approved', status: 'True' }] } },
      { subresource: 'approval' },
    );

    await pools.condition('by.kubeadm', 'Ready', 'True');
    await pools.condition('by.kubeadm', 'UpdatingVersion', 'False');
    await eventually(async () =>
      expect((await pools.client.get(nodes, { name: 'joined' })).metadata.labels).toMatchObject({ a: 'b' }),
    );
  });
});

test('a pool that an earlier operator left behind its spec rolls only when the user next asks', async () => {
  await pools.create('inherited', older);
  const before = await pools.settled('inherited');
  await management.operator.stop();
  await pools.patch('inherited', newer);
  const status = { desiredReplicas: null, revision: null, releaseImage: null };
  await pools.client.patch(
    nodePools,
    { namespace: 'clusters', name: 'inherited' },
    { status },
    { subresource: 'status' },
  );
  await pools.startOperator();

  await pools.condition('inherited', 'UpdatingVersion', 'True', 'came from an earlier operator');
  await pools.patch('inherited', { replicas: 3 });
  expect(await pools.settled('inherited', 3, { updatedReplicas: 1 })).toEqual(expect.arrayContaining(before));
  await pools.patch('inherited', {}, restart);
  await pools.settled('inherited', 3, { version: '1.34.3' });
});

test(
  'an operator that dies after every write keeps a rollout within its bounds, and leaks nothing',
  { timeout: 90_000 },
  async () => {
    await pools.create('crash', older);
    await pools.settled('crash');
    await management.operator.stop();
    const running = () =>
      [...pools.running]
        .filter(([, pool]) => pool === 'crash')
        .map(([name]) => name)
        .toSorted();
    const counts = new Set();
    pools.onChange = () => counts.add(running().length);
    const crashUntil = async (done) => {
      while (!(await done())) {
        let crashed = false;
        await pools.startOperator(doomedClient(() => (crashed = true)));
        await eventually(async () => expect(crashed || (await done())).toBe(true));
        await management.operator.stop();
      }
    };

    await pools.patch('crash', newer);
    await crashUntil(
      async () =>
        (await pools.pool('crash')).status.version === '1.34.3' && (await objectsOf('crash')).length === 5,
    );
    const names = await pools.names('crash');
    expect(counts).toEqual(new Set([2, 3]));
    expect(running()).toEqual(names);
    expect((await objectsOf('crash')).filter((name) => name.startsWith('boot-'))).toEqual(
      names.map((name) => `boot-${name}`),
    );

    await pools.client.delete(nodePools, { namespace: 'clusters', name: 'crash' });
    await crashUntil(
      async () => !(await pools.client.get(nodePools, { namespace: 'clusters', name: 'crash' })),
    );
    const nodeNames = (await pools.client.list(nodes)).map(({ metadata }) => metadata.name);
    expect([
      running(),
      await objectsOf('crash'),
      nodeNames.filter((name) => name.startsWith('crash')),
    ]).toEqual([[], [], []]);
  },
);

test.each([
  [['create', 'user-data', '--nodepool=absent'], 'there is no NodePool clusters/absent'],
  [['create', 'user-data', '--nodepool=keys', '--name=none'], 'belongs to the cluster local'],
  [['create', 'join-command', '--name=local', '--ttl=0'], 'a token must expire'],
  [['create', 'join-command', '--nodepool=keys'], 'makes its own machines'],
])('%j is refused', async (args, message) => {
  expect(await cli(...args)).toMatchObject({ code: 1, stdout: '', stderr: expect.stringContaining(message) });
});
