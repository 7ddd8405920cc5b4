// Two operators on one management cluster, each with the permissions that its own installation gave it.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { hostedClusters } from '../../src/api/hosted-cluster.ts';
import { hostedControlPlanes } from '../../src/api/hosted-control-plane.ts';
import { labels } from '../../src/api/names.ts';
import { nodePools } from '../../src/api/node-pool.ts';
import { knowsShardsAnnotation } from '../../src/install/operator.ts';
import { Client } from '../../src/kube/client.ts';
import { clusterRoles, configMaps, deployments, namespaces } from '../../src/kube/resources.ts';
import { publishedBy, sampleCluster, samplePool } from '../support/api-objects.ts';
import { BareManagement } from '../support/bare-management.ts';
import { runCli } from '../support/cli.ts';
import { untilCondition } from '../support/conditions.ts';
import { eventually } from '../support/eventually.ts';
import { type RunningOperator, startOperator } from '../support/operator.ts';

const management = new BareManagement();
const ref = (name) => ({ namespace: 'clusters', name });
const cli = (...args) => runCli(args, management.server.kubeconfig);
const inBlue = (name, spec = {}) =>
  management.client.create(hostedClusters, sampleCluster(spec, { name, labels: { [labels.shard]: 'blue' } }));
const setLabel = (name, value) =>
  management.client.patch(hostedClusters, ref(name), { metadata: { labels: { [labels.shard]: value } } });
const revisionOf = async (name) =>
  (await management.get(hostedControlPlanes, `clusters-${name}`, name)).spec.operatorRevision;
const poolReady = (name, text) =>
  untilCondition(() => management.client.get(nodePools, ref(name)), 'Ready', 'False', { text });
let blue: RunningOperator;

async function startBlue() {
  blue = await startOperator(management.server, 'hypershift:blue', Client, {
    namespace: 'hypershift-blue',
    shard: 'blue',
  });
}

beforeAll(async () => {
  expect(await cli('install', '--shard=blue')).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('hypershift-blue'),
  });
});
afterAll(() => blue?.stop());

test('each takes only its own clusters and their pools', async () => {
  await inBlue('sea');
  for (const name of ['sea', 'land'])
    await management.client.create(nodePools, samplePool({ clusterName: name }, ref(name)));
  await management.startedCluster('land');
  await poolReady('land', '');
  expect((await management.client.get(hostedClusters, ref('sea'))).status).toBeUndefined();
  expect((await management.client.get(nodePools, ref('sea'))).metadata.finalizers).toBeUndefined();

  await startBlue();
  await management.condition('sea', 'Available', 'False', 'waiting for etcd');
  await poolReady('sea', '');
  expect([await revisionOf('land'), await revisionOf('sea')]).toEqual(['hypershift:test', 'hypershift:blue']);
});

test("all that is made for a cluster has its shard's label, pods too", async () => {
  const kinds =
    'hostedcontrolplanes,secrets,configmaps,services,pvc,statefulsets,deployments,pods,networkpolicies,roles';
  const named = (selector) =>
    management.server.kubectl([
      'get',
      kinds,
      '-n=clusters-sea',
      '-o=name',
      `-l=${labels.managedBy},${selector}`,
    ]);
  await eventually(async () => expect(await named(`${labels.shard}=blue`)).toContain('pod/etcd-0'));
  expect(await named(`!${labels.shard}`)).toBe('');
});

test('a host name is unique across shards', async () => {
  const services = publishedBy('Route api.example.com', 'NodePort', 'NodePort');
  await management.createCluster('named', { services });
  await revisionOf('named');
  await inBlue('rival', { services });
  await management.condition('rival', 'ValidConfiguration', 'False', 'belongs to HostedCluster named');
});

test("a running cluster's extra name is kept from an older cluster of another shard, label or none", async () => {
  const spec = { kubeAPIServerDNSName: 'extra.example.com' };
  await inBlue('holder', spec);
  await eventually(async () =>
    expect((await management.client.get(hostedClusters, ref('holder'))).status.state).toBeDefined(),
  );
  await setLabel('holder', null);
  await management.condition('holder', 'ValidConfiguration', 'False', 'Set it back to blue');
  await management.client.patch(hostedClusters, ref('land'), { spec });
  await management.condition('land', 'ValidConfiguration', 'False', 'belongs to HostedCluster holder');
  await management.client.patch(hostedClusters, ref('land'), { spec: { kubeAPIServerDNSName: null } });
  await management.client.delete(hostedClusters, ref('holder'));
  await management.gone(hostedClusters, 'clusters', 'holder');
});

test('a changed label moves nothing, and status says to change it back', async () => {
  await Promise.all([setLabel('sea', null), setLabel('land', 'blue')]);
  await management.condition('sea', 'ValidConfiguration', 'False', 'Set it back to blue');
  await management.condition('land', 'ValidConfiguration', 'False', 'Remove it');
  expect([await revisionOf('land'), await revisionOf('sea')]).toEqual(['hypershift:test', 'hypershift:blue']);
  await Promise.all([setLabel('sea', 'blue'), setLabel('land', null)]);
  await management.condition('sea', 'ValidConfiguration', 'True');
});

test('a pause of the rollout reaches both', async () => {
  expect(await cli('rollout', 'pause')).toMatchObject({ code: 0 });
  const switches = (await management.client.list(configMaps)).filter(({ data }) => data?.paused === 'true');
  const shards = switches.map(({ metadata }) => [metadata.namespace, metadata.labels[labels.shard]]);
  expect(Object.fromEntries(shards)).toStrictEqual({ hypershift: undefined, 'hypershift-blue': 'blue' });
});

test('a shard is refused beside an operator that knows of none', async () => {
  const annotate = (change) =>
    management.server.kubectl([
      'annotate',
      '-n=hypershift',
      'deployment/operator',
      knowsShardsAnnotation + change,
    ]);
  await annotate('-');
  expect(await cli('install', '--shard=green')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('from before shards'),
  });
  await annotate('=true');
});

test('two operators cannot have one namespace, or one shard', async () => {
  expect((await cli('install', '--shard=red', '--namespace=hypershift')).stderr).toContain(
    'another shard is there',
  );
  expect((await cli('install', '--shard=blue', '--namespace=other')).stderr).toContain(
    'already in the namespace hypershift-blue',
  );
  expect((await cli('install', '--shard=Not_a_name')).stderr).toContain('--shard');
});

test('a shard can be removed once it is empty, and the first operator stays', async () => {
  expect((await cli('uninstall', '--shard=blue')).stderr).toContain('clusters/rival, clusters/sea');
  await Promise.all(['sea', 'rival'].map((name) => management.client.delete(hostedClusters, ref(name))));
  await Promise.all(['sea', 'rival'].map((name) => management.gone(hostedClusters, 'clusters', name)));
  expect(await management.client.get(namespaces, { name: 'clusters-sea' })).toBeUndefined();
  await blue.stop();

  expect(await cli('uninstall', '--shard=blue')).toMatchObject({ code: 0 });
  const installed = { labelSelector: 'app.kubernetes.io/name=hypershift-operator' };
  const left = [
    ...(await management.client.list(deployments, installed)),
    ...(await management.client.list(clusterRoles, installed)),
  ];
  expect(left.map(({ metadata }) => metadata.name)).toEqual([
    'operator',
    'hypershift-crd-readers',
    'hypershift-operator',
  ]);
});
