// HypershiftDeployments that need no cloud, on a management cluster with no nodes.
import { expect, onTestFinished, test } from 'vitest';
import { hostedClusters } from '../../src/api/hosted-cluster.ts';
import { nodePools } from '../../src/api/node-pool.ts';
import { Applier } from '../../src/kube/applier.ts';
import { Informer } from '../../src/kube/informer.ts';
import { configMaps, manifest, secrets } from '../../src/kube/resources.ts';
import { secretValue } from '../../src/kube/secret-data.ts';
import { nodePortService, samplePool } from '../support/api-objects.ts';
import { BareManagement, pullSecretText } from '../support/bare-management.ts';
import { capturedLog } from '../support/captured-log.ts';
import { runCli } from '../support/cli.ts';
import { completeSpecs, configuring, Deployment } from '../support/deployments.ts';
import { eventually } from '../support/eventually.ts';

const management = new BareManagement();
const deployment = (name: string) => new Deployment(management.client, name);
const pool = (name: string, spec: object = {}) => ({ name, spec: { nodeCount: 0, ...spec } });
const ref = (name: string) => ({ namespace: 'clusters', name });
// A held cluster gets no namespace, which takes Kubernetes 20 s to remove.
const held = { pausedUntil: 'true' };

test('complete specs give a cluster and pools, which follow edits and go with the object', async () => {
  const { client } = management;
  const networking = { podCIDR: '10.200.0.0/14', serviceCIDR: '10.95.0.0/16', machineCIDR: '192.168.0.0/24' };
  const annotations = { 'hypershift.openshift.io/restart-date': 'today', 'example.com/note': 'mine' };
  const hd = await deployment('whole').create(
    { ...completeSpecs({ ...held, networking, channel: 'fast' }), nodePools: [pool('a'), pool('b')] },
    { annotations },
  );
  await hd.condition('Applied', 'True');
  const cluster = await management.get(hostedClusters, 'clusters', 'whole');
  expect(cluster.spec).toMatchObject({
    infraID: (await hd.object()).spec['infra-id'],
    networking: { clusterNetwork: [{ cidr: '10.200.0.0/14' }], machineNetwork: [{ cidr: '192.168.0.0/24' }] },
  });
  expect(cluster.metadata.annotations).toMatchObject({ 'hypershift.openshift.io/restart-date': 'today' });
  expect(cluster.metadata.annotations).not.toHaveProperty(['example.com/note']);
  await hd.condition(
    'AllSettingsApplied',
    'False',
    'HostedCluster whole: Accepted, but not acted on by this version: spec.channel',
  );
  expect(await management.server.kubectl(['get', 'hd', '-n=clusters', 'whole'])).toMatch(
    /^NAME +INFRA +READY +IAM +READY +PROVIDER REF +FOUND\nwhole( +NA +True){3}\n$/,
  );

  const autoScaling = { min: 1, max: 2 };
  await hd.patch({ hostedClusterSpec: { channel: null } });
  await hd.condition('AllSettingsApplied', 'True');
  await hd.patch({ nodePools: [{ name: 'a', spec: { autoScaling } }, pool('c')] });
  await management.gone(nodePools, 'clusters', 'b');
  await hd.condition('AllSettingsApplied', 'False', 'NodePool a');
  const { spec } = await management.get(nodePools, 'clusters', 'a');
  expect([spec.replicas, spec.autoScaling]).toEqual([undefined, autoScaling]);

  await client.patch(nodePools, ref('c'), { spec: { replicas: 5 } });
  await eventually(async () => expect((await client.get(nodePools, ref('c'))).spec.replicas).toBe(0));

  await hd.patch({ hostedClusterSpec: { networking: { podCIDR: '10.204.0.0/14' } } });
  await hd.condition('Applied', 'False', 'spec.networking.clusterNetwork: Invalid value');
  await hd.patch({ hostedClusterSpec: { typo: 1 }, nodePools: [] });
  await hd.condition('ValidConfiguration', 'False', 'spec.hostedClusterSpec.typo: there is no such field');
  expect(await client.list(nodePools)).toHaveLength(2);

  await client.patch(nodePools, ref('c'), { metadata: { finalizers: ['example.com/hold'] } });
  await hd.delete();
  await hd.condition('Available', 'False', 'Waiting for NodePool c');
  await client.patch(nodePools, ref('c'), { metadata: { finalizers: [] } });
  await hd.gone();
  expect([...(await client.list(hostedClusters)), ...(await client.list(nodePools))]).toEqual([]);
  expect(await client.get(secrets, ref('pull-secret'))).toBeDefined();
});

test("a cluster or pool that is somebody else's is neither changed nor deleted", async () => {
  const { client } = management;
  await management.createCluster('taken', held);
  await client.create(nodePools, samplePool({ clusterName: 'taken' }, ref('theirs')));
  const [first, second] = await Promise.all([
    deployment('taken').create(completeSpecs({ channel: 'fast' })),
    deployment('free').create({ ...completeSpecs(), nodePools: [pool('theirs')] }),
  ]);
  await first.condition(
    'Available',
    'False',
    "HostedCluster clusters/taken exists and is not marked as this deployment's",
  );
  await second.condition('Applied', 'False', 'NodePool clusters/theirs exists');
  for (const each of [first, second]) await each.delete().then(() => each.gone());
  const [cluster, theirs] = [
    await client.get(hostedClusters, ref('taken')),
    await client.get(nodePools, ref('theirs')),
  ];
  expect([
    cluster.spec.channel,
    cluster.metadata.deletionTimestamp,
    theirs.metadata.deletionTimestamp,
  ]).toEqual([undefined, undefined, undefined]);
});

test('an applier that keeps to its cache does not take over what the cache has yet to see', async () => {
  const { client } = management;
  const stop = new AbortController();
  onTestFinished(() => stop.abort());
  const blind = new Informer(client, configMaps, {
    log: capturedLog().log,
    signal: stop.signal,
    labelSelector: 'none',
  });
  const applier = new Applier(client, [blind], { onlyCached: true });
  const object = (name: string, value: string) =>
    manifest(configMaps, { metadata: ref(name), data: { value } });
  await client.create(configMaps, object('unseen', 'theirs'));
  await expect(applier.apply(object('unseen', 'ours'))).rejects.toMatchObject({ code: 409 });
  expect(await applier.apply(object('new', 'ours'))).toMatchObject({ data: { value: 'ours' } });
});

test('ORPHAN leaves the cluster, and a later object of that name and infra ID neither takes nor deletes it', async () => {
  const spec = { ...completeSpecs(held), 'infra-id': 'orphan' };
  const hd = await deployment('orphan').create({ ...spec, override: 'ORPHAN' });
  await hd.condition('Applied', 'True');
  await hd.delete().then(() => hd.gone());
  await hd.create(spec);
  await hd.condition('Applied', 'False', 'HostedCluster clusters/orphan exists');
  await hd.delete().then(() => hd.gone());
  expect(
    (await management.client.get(hostedClusters, ref('orphan'))).metadata.deletionTimestamp,
  ).toBeUndefined();
});

test('commands that the deployment would undo refuse its cluster', async () => {
  const hd = await deployment('managed').create(completeSpecs());
  await hd.condition('Applied', 'True');
  for (const command of ['destroy cluster', 'rotate encryption-key']) {
    const outcome = await runCli([...command.split(' '), '--name=managed'], management.server.kubeconfig);
    expect(outcome).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('HypershiftDeployment clusters/managed'),
    });
  }
});

test('a provider Secret that is missing or lacks a key is named, and once whole gives the pull secret', async () => {
  const infrastructure = { configure: false, cloudProvider: { name: 'provider' } };
  const hd = await deployment('supplied').create({
    ...completeSpecs({ ...held, pullSecret: {} }),
    infrastructure,
  });
  await hd.condition(
    'ProviderSecretConfigured',
    'False',
    'The provider Secret clusters/provider does not exist',
  );
  await management.createSecret('provider', {}, { pullsecret: pullSecretText });
  await hd.condition(
    'Available',
    'False',
    'Secret clusters/provider has no key "pullSecret" (it has "pullsecret")',
  );
  await management.createSecret('provider', {}, { pullSecret: 'hunter2' });
  const { message } = await hd.condition('ProviderSecretConfigured', 'False', 'is not valid JSON');
  expect(message).not.toContain('hunter2');

  await management.createSecret('provider', {}, { pullSecret: pullSecretText });
  await hd.condition('Applied', 'True');
  const made = await management.get(secrets, 'clusters', 'supplied-pull-secret');
  expect(secretValue(made, '.dockerconfigjson')).toBe(pullSecretText);
  await hd.delete();
  await hd.gone();
  expect(await management.client.get(secrets, made.metadata)).toBeUndefined();
});

test('what cannot work is refused by name, and such an object can be deleted', async () => {
  const kubeconfig = (user: object) =>
    JSON.stringify({
      'current-context': 'a',
      contexts: [{ name: 'a', context: { cluster: 'a', user: 'a' } }],
      clusters: [{ name: 'a', cluster: { server: management.server.connection.server } }],
      users: [{ name: 'a', user }],
    });
  await management.createSecret('by-file', {}, { kubeconfig: kubeconfig({ tokenFile: 'token' }) });
  await management.createSecret('loopback', {}, { kubeconfig: kubeconfig({ token: 'token' }) });
  const cases: [object, string][] = [
    [
      { ...configuring(), hostedClusterSpec: { platform: { type: 'Local' } } },
      'only AWS can be configured, not Local',
    ],
    [
      { ...completeSpecs(), hostingNamespace: 'default' },
      'spec.hostingNamespace: on this management cluster',
    ],
    [{ ...completeSpecs(), hostingCluster: 'nowhere' }, 'Secret clusters/nowhere does not exist'],
    [
      { ...completeSpecs(), hostingCluster: 'by-file' },
      'only inline credentials are allowed; remove tokenFile',
    ],
    [{ ...completeSpecs(), hostingCluster: 'loopback' }, '127.0.0.1 is in the loopback range'],
    [completeSpecs({ services: [nodePortService('APIServer')] }), 'must have an entry for each of'],
  ];
  await Promise.all(
    cases.map(async ([spec, text], index) => {
      const hd = await deployment(`refused-${index}`).create(spec);
      await hd.condition('Available', 'False', text);
      await hd.delete();
      await hd.gone();
    }),
  );
});

test.each([
  [{ 'infra-id': 'other' }, 'infra-id cannot be changed'],
  [{ infrastructure: { configure: true } }, 'spec.infrastructure.configure: Invalid value'],
  [{ hostingCluster: 'elsewhere' }, 'spec.hostingCluster: Invalid value'],
  [{ override: 'INFRA-ONLY' }, 'INFRA-ONLY can be set only at creation'],
  [{ nodePools: [pool('a'), pool('a')] }, 'must not list a name twice'],
])('the API server refuses the edit %j', async (patch, text) => {
  const hd = deployment('fixed');
  if (!(await hd.object())) await hd.create({ 'infra-id': 'fixed' });
  await expect(hd.patch(patch)).rejects.toThrow(text);
});
