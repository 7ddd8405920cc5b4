import { describe, expect, test } from 'vitest';
import { hostedClusters } from '../../src/api/hosted-cluster.ts';
import { hostedControlPlanes } from '../../src/api/hosted-control-plane.ts';
import { controlPlaneNamespace } from '../../src/api/names.ts';
import {
  configMaps,
  deployments,
  manifest,
  namespaces,
  pods,
  secrets,
  services,
  statefulSets,
} from '../../src/kube/resources.ts';
import { secretValue } from '../../src/kube/secret-data.ts';
import { nodePortService, sampleCluster } from '../support/api-objects.ts';
import { BareManagement, pullSecretText } from '../support/bare-management.ts';
import { eventually } from '../support/eventually.ts';

const management = new BareManagement();
const ref = (name) => ({ namespace: 'clusters', name });
const patchSpec = (name, spec) => management.client.patch(hostedClusters, ref(name), { spec });
const etcdImage = async (name) =>
  (await management.get(statefulSets, `clusters-${name}`, 'etcd')).spec.template.spec.containers[0].image;

test('a cluster gets its two IDs and no other change to its spec, and status says what it waits for', async () => {
  const { spec, status } = await management.startedCluster('plain');
  expect(spec).toEqual({
    ...sampleCluster().spec,
    clusterID: expect.stringMatching(/^[\da-f-]{36}$/),
    infraID: expect.stringMatching(/^plain-\w{5}$/),
  });
  expect(status.version.history).toMatchObject([{ version: '1.34.3', state: 'Partial' }]);
  expect(status.kubeconfig).toEqual({ name: 'plain-admin-kubeconfig' });
  await management.condition('plain', 'Progressing', 'True');
  await management.condition('plain', 'Degraded', 'False');
  await management.condition('plain', 'AllSettingsApplied', 'True');
  expect(
    await management.client.get(deployments, { namespace: 'clusters-plain', name: 'kube-apiserver' }),
  ).toBeUndefined();
});

test('a new cluster says that it waits for its API server, at the cost of no write to its control plane', async () => {
  const types = [
    'ConfigOperatorReconciliationSucceeded',
    'KubeAPIServerReachable',
    'DataPlaneConnectionAvailable',
    'ClusterConfigApplied',
  ];
  await management.startedCluster('quiet');
  for (const type of types)
    await management.condition('quiet', type, 'Unknown', 'Waiting for the API server');
  const { status } = await management.get(hostedControlPlanes, 'clusters-quiet', 'quiet');
  expect(status.conditions.filter(({ type }) => types.includes(type))).toEqual([]);
});

test.for(['n'.repeat(40), 'n'.repeat(63), '1st', 'with.a.dot'])('the name %s works', async (name) => {
  await management.startedCluster(name);
  await management.condition(name, 'ReconciliationSucceeded', 'True');
  expect(await management.client.list(pods, { namespace: controlPlaneNamespace(ref(name)) })).toHaveLength(2);
});

describe('node ports', () => {
  test('left blank, they are distinct, and come back the same when a Service is deleted', async () => {
    const clusters = await Promise.all(['port-a', 'port-b'].map((name) => management.startedCluster(name)));
    expect(new Set(clusters.flatMap(({ status }) => Object.values(status.state.nodePorts))).size).toBe(6);

    await management.client.delete(services, { namespace: 'clusters-port-a', name: 'kube-apiserver' });
    const service = await management.get(services, 'clusters-port-a', 'kube-apiserver');
    expect(service.spec.ports[0].nodePort).toBe(clusters[0].status.controlPlaneEndpoint.port);
  });

  test('one that is taken is a condition that names it', async () => {
    const { status } = await management.startedCluster('port-c');
    const { port } = status.controlPlaneEndpoint;
    const taken = [
      nodePortService('APIServer', { address: '192.0.2.1', port }),
      nodePortService('Konnectivity'),
      nodePortService('Ignition'),
    ];
    await management.createCluster('port-d', { services: taken });
    await management.condition('port-d', 'InfrastructureReady', 'False', 'already allocated');
    await management.condition('port-d', 'Available', 'False', String(port));
  });
});

describe('the pull secret', () => {
  test('a missing one is a condition, and the cluster proceeds when it appears', async () => {
    await management.createCluster('late', { pullSecret: { name: 'late' } });
    expect(
      await management.condition(
        'late',
        'ValidConfiguration',
        'False',
        'Secret clusters/late does not exist',
      ),
    ).toMatchObject({ reason: 'SecretNotFound' });
    expect(await management.client.get(namespaces, { name: 'clusters-late' })).toBeUndefined();

    await management.createSecret('late', {}, { 'config.json': pullSecretText });
    await management.condition(
      'late',
      'Available',
      'False',
      'has no key ".dockerconfigjson" (it has "config.json")',
    );

    await management.createSecret('late', {}, { '.dockerconfigjson': `\uFEFF${pullSecretText}\r\n\r\n` });
    await management.condition('late', 'ValidConfiguration', 'True');
    const copy = await management.get(secrets, 'clusters-late', 'pull-secret');
    expect(JSON.parse(secretValue(copy, '.dockerconfigjson'))).toEqual(JSON.parse(pullSecretText));
  });

  test('one of the same name in another namespace is not used', async () => {
    await management.createNamespace('tenant');
    await management.createCluster('borrower', {}, 'tenant');
    const condition = await management.condition(
      'borrower',
      'ValidConfiguration',
      'False',
      'tenant/pull-secret',
      'tenant',
    );
    expect(condition.reason).toBe('SecretNotFound');
  });
});

describe('what we will not run', () => {
  test.for([
    {
      name: 'network',
      spec: { networking: { serviceNetwork: [{ cidr: '10.132.0.0/16' }] } },
      type: 'ValidConfiguration',
      text: 'spec.networking',
    },
    {
      name: 'release',
      spec: { release: { image: 'kubernetes:0.1.0' } },
      type: 'ValidReleaseImage',
      text: 'Use kubernetes:1.34.3',
    },
    {
      name: 'platform',
      spec: { platform: { type: 'Agent', agent: { agentNamespace: 'a' } } },
      type: 'SupportedHostedCluster',
      text: 'spec.platform.type',
    },
  ])('a bad $name is a condition, and nothing is made', async ({ name, spec, type, text }) => {
    await management.createCluster(name, spec);
    await management.condition(name, type, 'False', text);
    await management.condition(name, 'Available', 'False', text);
    expect(await management.client.get(namespaces, { name: `clusters-${name}` })).toBeUndefined();
  });

  test('a downgrade is refused, and leaves what runs untouched', async () => {
    await management.startedCluster('down');
    const before = await etcdImage('down');
    await patchSpec('down', { release: { image: 'kubernetes:1.33.4' } });
    await management.condition('down', 'ValidReleaseImage', 'False', 'runs kubernetes:1.34.3');
    expect(await etcdImage('down')).toBe(before);
    expect((await management.get(hostedClusters, 'clusters', 'down')).status.version.desired.version).toBe(
      '1.34.3',
    );
  });

  test('a setting that is not acted on is listed by its path', async () => {
    await management.startedCluster('unapplied', {
      channel: 'stable',
    });
    const { message } = await management.condition('unapplied', 'AllSettingsApplied', 'False');
    expect(message).toContain('spec.channel');
  });
});

test('a pause or a node selector that someone has put on a Deployment is removed', async () => {
  await management.startedCluster('stuck');
  const server = { namespace: 'clusters-stuck', name: 'ignition-server' };
  const spec = { paused: true, template: { spec: { nodeSelector: { nowhere: 'true' } } } };
  await management.client.patch(deployments, server, { spec }, { fieldManager: 'someone' });
  await eventually(async () => {
    const { paused, template } = (await management.client.get(deployments, server)).spec;
    expect([paused, template.spec.nodeSelector]).toEqual([undefined, undefined]);
  });
});

test('drift is repaired, and what is no longer rendered is pruned', async () => {
  await management.startedCluster('drift');
  const namespace = 'clusters-drift';
  const { metadata } = await management.get(configMaps, namespace, 'etcd-bootstrap');
  await management.client.create(
    configMaps,
    manifest(configMaps, {
      metadata: { name: 'old', namespace, labels: metadata.labels, annotations: metadata.annotations },
    }),
  );
  await management.client.create(
    configMaps,
    manifest(configMaps, { metadata: { name: 'foreign', namespace } }),
  );
  await management.client.patch(
    deployments,
    { namespace, name: 'ignition-server' },
    { spec: { replicas: 0 } },
  );

  await management.gone(configMaps, namespace, 'old');
  await eventually(async () =>
    expect((await management.get(deployments, namespace, 'ignition-server')).spec.replicas).toBe(1),
  );
  await management.get(configMaps, namespace, 'foreign');
});

test('a HostedControlPlane that someone makes in their own namespace is not run', async () => {
  await management.startedCluster('genuine');
  await management.createNamespace('forger');
  const { metadata, spec } = await management.get(hostedControlPlanes, 'clusters-genuine', 'genuine');
  const forged = {
    name: 'genuine',
    namespace: 'forger',
    labels: metadata.labels,
    annotations: metadata.annotations,
  };
  await management.client.create(
    hostedControlPlanes,
    manifest(hostedControlPlanes, { metadata: forged, spec }),
  );
  await management.startedCluster('after-forgery');
  expect(await management.client.list(secrets, { namespace: 'forger' })).toEqual([]);
});
