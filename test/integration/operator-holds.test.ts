import { expect, test } from 'vitest';
import { hostedClusters } from '../../src/api/hosted-cluster.ts';
import { hostedControlPlanes } from '../../src/api/hosted-control-plane.ts';
import { imageOfOwnPod } from '../../src/controllers/own-image.ts';
import { deployments, pods, secrets, statefulSets } from '../../src/kube/resources.ts';
import { BareManagement } from '../support/bare-management.ts';
import { eventually } from '../support/eventually.ts';

const management = new BareManagement();
const patch = (name, change) =>
  management.client.patch(hostedClusters, { namespace: 'clusters', name }, change);
const ignition = (name) => management.get(deployments, `clusters-${name}`, 'ignition-server');
const imageOf = async (name) => (await ignition(name)).spec.template.spec.containers[0].image;
const restartDateOf = async (name) =>
  (await ignition(name)).spec.template.metadata.annotations['hypershift.openshift.io/restart-date'];
const restart = { metadata: { annotations: { 'hypershift.openshift.io/restart-date': 'today' } } };

async function pause(name) {
  await patch(name, { spec: { pausedUntil: 'true' } });
  await management.condition(name, 'ReconciliationActive', 'False', 'spec.pausedUntil is removed');
  await eventually(async () => {
    const { status } = await management.get(hostedControlPlanes, `clusters-${name}`, name);
    expect(status.conditions).toContainEqual(
      expect.objectContaining({ type: 'ReconciliationActive', status: 'False' }),
    );
  });
}

test('a pause holds both changes and repairs, which follow when its time is up', async () => {
  await management.startedCluster('held');
  await pause('held');
  await patch('held', restart);
  const ref = { namespace: 'clusters-held', name: 'ignition-server' };
  await management.client.patch(deployments, ref, { spec: { replicas: 0 } });
  await management.condition('held', 'IgnitionEndpointAvailable', 'False', 'waiting for its pod');
  await management.condition('held', 'Progressing', 'False', 'Nothing is changed until');
  expect([(await ignition('held')).spec.replicas, await restartDateOf('held')]).toEqual([0, undefined]);

  await patch('held', { spec: { pausedUntil: new Date(Date.now() + 2000).toISOString() } });
  await management.condition('held', 'ReconciliationActive', 'True');
  await eventually(async () =>
    expect([(await ignition('held')).spec.replicas, await restartDateOf('held')]).toEqual([1, 'today']),
  );
});

test('a cluster that is created paused gets nothing, and can be deleted', async () => {
  await management.createCluster('unborn', { pausedUntil: 'true' });
  await management.condition('unborn', 'Available', 'False', 'Nothing is changed until');
  expect(await management.client.list(secrets, { namespace: 'clusters-unborn' })).toEqual([]);
  await management.client.delete(hostedClusters, { namespace: 'clusters', name: 'unborn' });
  await management.gone(hostedClusters, 'clusters', 'unborn');
});

test('a time that does not exist is a condition', async () => {
  await management.createCluster('never', { pausedUntil: '2030-13-01T00:00:00Z' });
  await management.condition('never', 'ValidConfiguration', 'False', 'spec.pausedUntil');
});

test('the operator finds the image of its own pod, or says which flag to give', async () => {
  const { client } = management;
  const { signal } = new AbortController();
  const { metadata, spec } = await eventually(async () => {
    const [pod] = await client.list(pods, { namespace: 'hypershift' });
    expect(pod).toBeDefined();
    return pod;
  });
  expect(await imageOfOwnPod(client, metadata, signal)).toBe(spec.containers[0].image);
  await expect(imageOfOwnPod(client, { ...metadata, name: 'gone' }, signal)).rejects.toThrow(
    'there is no pod hypershift/gone. Give --control-plane-operator-image',
  );
});

test('a new operator takes over a cluster that has never run, with its keys, and leaves a paused one', async () => {
  await Promise.all(['starting', 'paused'].map((name) => management.startedCluster(name)));
  await pause('paused');
  const versions = async () =>
    (await management.client.list(secrets, { namespace: 'clusters-starting' })).map(
      (each) => each.metadata.resourceVersion,
    );
  const before = await versions();

  await management.restartOperator('hypershift:next');
  await eventually(async () => expect(await imageOf('starting')).toBe('hypershift:next'));
  expect(await versions()).toEqual(before);
  await management.condition('paused', 'OperatorUpToDate', 'False', 'passes over');
  expect(await imageOf('paused')).toBe('hypershift:test');

  await patch('paused', { spec: { pausedUntil: null } });
  await eventually(async () => expect(await imageOf('paused')).toBe('hypershift:next'));
});

test("placement that the first release stored and ignored cannot take a cluster's etcd away", async () => {
  const { client } = management;
  await management.startedCluster('first', { nodeSelector: { role: 'nowhere' } });
  await management.operator.stop();
  const ref = { namespace: 'clusters-first', name: 'first' };
  const { apiVersion, kind, metadata, spec } = await management.get(
    hostedControlPlanes,
    ref.namespace,
    ref.name,
  );
  await client.apply(hostedControlPlanes, {
    apiVersion,
    kind,
    metadata: { ...ref, labels: metadata.labels, annotations: metadata.annotations },
    spec: { ...spec, operatorRevision: undefined },
  });

  // It has never run, so it is taken over at once, valid or not.
  await management.restartOperator('hypershift:last');
  await management.condition('first', 'ValidConfiguration', 'False', 'no management node meets them');
  await eventually(async () => expect(await imageOf('first')).toBe('hypershift:last'));
  const etcd = await management.get(statefulSets, ref.namespace, 'etcd');
  expect(etcd.spec.template.spec.nodeSelector).toBeUndefined();
});
