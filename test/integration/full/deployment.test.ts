// HypershiftDeployments that configure moto, and that place their cluster on a second management cluster.
import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { pipeline } from 'node:stream';
import { CreateBucketCommand } from '@aws-sdk/client-s3';
import { afterEach, beforeAll, expect, onTestFinished, test } from 'vitest';
import { hostedClusters } from '../../../src/api/hosted-cluster.ts';
import { deploymentDefinition } from '../../../src/api/hypershift-deployment.ts';
import { labels, managedBy } from '../../../src/api/names.ts';
import { nodePools } from '../../../src/api/node-pool.ts';
import { renderKubeconfig } from '../../../src/kube/kubeconfig.ts';
import { configMaps, crds, manifest, namespaces, secrets } from '../../../src/kube/resources.ts';
import { secretValue } from '../../../src/kube/secret-data.ts';
import { createInfra } from '../../../src/platforms/aws/infra/create.ts';
import { oidcConfigMap, oidcSecretName } from '../../../src/platforms/aws/operator-secrets.ts';
import { accountSnapshot, createPublicZone } from '../../support/aws-account.ts';
import { withFlatcar } from '../../support/aws-images.ts';
import { AwsManagement } from '../../support/aws-management.ts';
import { BareManagement, pullSecretText } from '../../support/bare-management.ts';
import { runCli } from '../../support/cli.ts';
import { completeSpecs, configuring, Deployment, providerValues } from '../../support/deployments.ts';
import { eventually } from '../../support/eventually.ts';
import { wrongAccessKey } from '../../support/moto.ts';

const hub = new AwsManagement();
const other = new BareManagement();
const [infra, iam, provider] = [
  'PlatformInfrastructureConfigured',
  'PlatformIAMConfigured',
  'ProviderSecretConfigured',
];
const bucket = 'oidc-documents';
const infraOnly = { override: 'INFRA-ONLY' };

const deployment = (name: string) => new Deployment(hub.client, name, 90_000);
const snapshot = () => accountSnapshot(hub.moto.aws());
const providerCalls = () => hub.moto.calls.filter(({ caller }) => caller === 'AKIAPROVIDER');
const giveProvider = (name: string, values: object = {}) =>
  hub.createSecret(name, {}, { ...providerValues(hub.moto), ...values });

function giveBucket({ client }: BareManagement, data: Record<string, string>): Promise<unknown> {
  return client.apply(configMaps, manifest(configMaps, { metadata: oidcConfigMap, data }));
}

async function remove(...all: Deployment[]): Promise<void> {
  for (const each of all) await each.delete();
  for (const each of all) await each.gone();
}

/** Lets the next call of this action take effect, and never answers it. */
function stallAt(action: string): Promise<void> {
  return new Promise((resolve) => {
    hub.moto.intercept = async (call, forward) => {
      if (call.action !== action) return withFlatcar(call, forward);
      hub.moto.intercept = withFlatcar;
      await forward();
      resolve();
      return new Promise(() => {});
    };
  });
}

beforeAll(async () => {
  const { moto } = hub;
  moto.intercept = withFlatcar;
  await createPublicZone(moto.aws(), 'example.com');
  await moto.aws().s3.send(new CreateBucketCommand({ Bucket: bucket }));
  await hub.giveOperator(oidcSecretName, { bucket });
  await giveProvider('aws');
});
afterEach(() => void (hub.moto.intercept = withFlatcar));

test('each fault is named and recovers when fixed, and deletion leaves the account as it was', async () => {
  const { client, moto } = hub;
  const { aws_secret_access_key: _, ...lacking } = providerValues(moto);
  await hub.createSecret('faulty', {}, lacking);
  const hd = await deployment('faults').create({ ...configuring('faulty'), ...infraOnly });
  await hd.condition(provider, 'False', 'Secret clusters/faulty has no key "aws_secret_access_key"');

  await giveProvider('faulty', { aws_access_key_id: wrongAccessKey });
  await hd.condition(provider, 'False', 'AWS does not accept the credentials of Secret clusters/faulty');

  await giveProvider('faulty', { baseDomain: 'later.test' });
  await hd.condition(infra, 'False', 'Route 53 has no public hosted zone for later.test');
  await hd.condition(provider, 'True');
  await hd.condition(iam, 'False', 'ConfigMap kube-public/oidc-storage-provider-s3-config does not exist');

  const before = await snapshot();
  await createPublicZone(moto.aws(), 'later.test');
  await hd.condition(infra, 'True');
  await giveBucket(hub, { name: bucket, region: moto.region, endpoint: moto.url });
  await hd.condition('Available', 'True', 'No cluster is wanted');
  expect(await client.list(hostedClusters)).toEqual([]);

  await hub.createCluster('tenant', { infraID: (await hd.object()).spec['infra-id'], pausedUntil: 'true' });
  await hd.delete();
  await hd.condition(infra, 'False', 'HostedCluster clusters/tenant uses infra ID');
  await client.delete(secrets, { namespace: 'clusters', name: 'faulty' });
  await hd.condition(provider, 'False', 'does not exist');
  await client.delete(hostedClusters, { namespace: 'clusters', name: 'tenant' });
  await hd.condition('Available', 'False', 'Cannot remove the cloud resources of infra ID faults-');
  await hd.condition(infra, 'False', 'The provider Secret clusters/faulty does not exist');

  moto.intercept = async (call, forward) => {
    const answer = await forward();
    return { ...answer, headers: {}, body: answer.body.replaceAll('123456789012', '999999999999') };
  };
  await giveProvider('faulty');
  await hd.condition(infra, 'False', 'now has credentials for account 999999999999');
  moto.intercept = withFlatcar;
  await hd.gone();
  const after = await snapshot();
  expect({ ...after, dnsZones: after.dnsZones.filter(({ Name }) => Name !== 'later.test.') }).toEqual(before);
});

test('one object gives a cluster across a restart, settles, and leaves the account as it was', async () => {
  const { client, moto, server } = hub;
  const before = await snapshot();
  const stalled = stallAt('ec2:CreateSubnet');
  await server.kubectl(['apply', '--filename=examples/hypershift-deployment-aws.yaml']);
  await stalled;
  const hd = deployment('example');
  await hd.condition(infra, 'False', 'Created');

  const bystander = await deployment('bystander').create(completeSpecs({ pausedUntil: 'true' }));
  await bystander.condition('Applied', 'True');
  await remove(bystander);

  await hub.restartOperator();
  await hd.condition('Applied', 'True');
  const { spec, status } = await hd.object();
  const infraID = spec['infra-id'];
  const made = await snapshot();
  expect([made.vpcs.length, made.subnets.length]).toEqual([
    before.vpcs.length + 1,
    before.subnets.length + 2,
  ]);
  expect(spec.hostedClusterSpec).toMatchObject({
    infraID,
    issuerURL: `${moto.url}/${bucket}/${infraID}`,
    dns: { baseDomain: 'example.com' },
    platform: { aws: { cloudProviderConfig: { vpc: status.cloud.infra.vpcID } } },
  });
  expect((await client.get(hostedClusters, hd.ref)).spec).toMatchObject(spec.hostedClusterSpec);
  expect((await client.get(nodePools, hd.ref)).spec).toMatchObject(spec.nodePools[0].spec);
  await hub.condition('example', 'ValidConfiguration', 'True');
  expect(await server.kubectl(['get', 'hd', '-n=clusters', 'example', '--no-headers'])).toMatch(
    /^example +ConfiguredAsExpected +True +ConfiguredAsExpected +True +AsExpected +True/,
  );
  expect(JSON.stringify(await hd.object()) + hub.operator.logged()).not.toContain('secret-of-the-provider');

  const calls = providerCalls().length;
  await hub.restartOperator();
  await hd.patch({ nodePools: [{ name: 'second', spec: { nodeCount: 0 } }] });
  const second = await hub.get(nodePools, 'clusters', 'second');
  expect(second.spec.platform.aws.subnet).toEqual(spec.nodePools[0].spec.platform.aws.subnet);
  expect((await hd.object()).spec.nodePools[0].spec).toMatchObject({ clusterName: 'example', nodeCount: 0 });
  await hub.gone(nodePools, 'clusters', 'example');

  await hd.delete();
  await hd.condition('Available', 'False', 'Waiting for HostedCluster clusters/example');
  expect(providerCalls()).toHaveLength(calls);
  await hd.gone();
  expect(await snapshot()).toEqual(before);
  expect(await server.kubectl(['get', 'hc,np,secrets,configmaps', '-n=clusters', '-o=name'])).not.toContain(
    '/example',
  );
});

test('deleting an object in the middle of a call stops the work and removes what was made', async () => {
  const before = await snapshot();
  const stalled = stallAt('ec2:CreateNatGateway');
  const hd = await deployment('cut-short').create(configuring());
  await stalled;
  await remove(hd);
  expect(await snapshot()).toEqual(before);
});

test("resources that another object or the CLI made are neither used nor removed, and ORPHAN keeps one's own", async () => {
  await createInfra(
    hub.moto.aws(),
    { infraID: 'by-hand', name: 'by-hand', baseDomain: 'example.com' },
    () => {},
  );
  const shared = { ...configuring(), ...infraOnly, 'infra-id': 'shared' };
  const owner = await deployment('owner').create(shared);
  await eventually(async () => expect((await owner.object()).status.cloud).toBeDefined());
  const rival = await deployment('rival').create(shared);
  const late = await deployment('late').create({ ...configuring(), 'infra-id': 'by-hand' });
  await rival.condition(infra, 'False', 'Another HypershiftDeployment has infra ID shared');
  await late.condition(infra, 'False', 'has resources with infra ID by-hand that this object did not make');
  await owner.condition('Available', 'True');
  const before = await snapshot();
  await remove(rival, late);

  const { metadata } = await owner.patch({ override: 'ORPHAN' });
  await eventually(async () =>
    expect(await owner.condition('Applied', 'True')).toMatchObject({
      reason: 'NA',
      observedGeneration: metadata.generation,
    }),
  );
  await remove(owner);
  expect(await snapshot()).toEqual(before);
});

/** A way to the second management cluster that can be cut. */
async function relayToOther() {
  const { connection } = other.server;
  const open = new Set<Socket>();
  let isCut = false;
  const server = createServer((socket) => {
    open.add(socket);
    if (isCut) socket.destroy();
    else pipeline(socket, connect(Number(new URL(connection.server).port), '127.0.0.1'), socket, () => {});
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const cut = (value: boolean): void => {
    isCut = value;
    if (isCut) for (const socket of open) socket.destroy();
  };
  onTestFinished(() => {
    cut(true);
    server.close();
  });
  const address = `https://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { cut, kubeconfig: renderKubeconfig([{ name: 'other', ...connection, server: address }]) };
}

test('a cluster on another management cluster gets its inputs, reports back, and is never taken for deleted', async () => {
  const { client } = hub;
  const relay = await relayToOther();
  await hub.createSecret('other', {}, { kubeconfig: relay.kubeconfig });
  const addon = (text: string) =>
    client.apply(
      configMaps,
      manifest(configMaps, {
        metadata: { namespace: 'clusters', name: 'addon' },
        data: { [`${text}.yaml`]: '' },
      }),
    );
  const there = (name: string) => ({ namespace: 'hosted', name });
  const placed = { hostingCluster: 'other', hostingNamespace: 'hosted' };
  const hd = await deployment('away').create({
    ...completeSpecs({ addons: [{ name: 'addon' }] }),
    ...placed,
    override: 'DELETE-HOSTING-NAMESPACE',
    nodePools: [{ name: 'away', spec: { replicas: 0 } }],
  });
  await hd.condition('Applied', 'False', 'ConfigMap clusters/addon does not exist');
  await addon('first');
  await hd.condition('Available', 'False', 'waiting for etcd');
  expect(await client.get(hostedClusters, hd.ref)).toBeUndefined();
  expect(secretValue(await other.get(secrets, 'hosted', 'pull-secret'), '.dockerconfigjson')).toBe(
    pullSecretText,
  );
  const { data } = await other.get(secrets, 'hosted', 'away-admin-kubeconfig');
  expect((await hub.get(secrets, 'clusters', 'away-admin-kubeconfig')).data).toEqual(data);
  await addon('second');
  await eventually(async () =>
    expect((await other.client.get(configMaps, there('addon'))).data).toEqual({ 'second.yaml': '' }),
  );

  const sharer = await deployment('sharer').create({ ...completeSpecs({ pausedUntil: 'true' }), ...placed });
  await sharer.condition('Applied', 'True');
  await remove(sharer);
  expect(await other.client.get(secrets, there('pull-secret'))).toBeDefined();
  const intruder = await deployment('intruder').create({ ...completeSpecs(), hostingCluster: 'other' });
  await intruder.condition('Applied', 'False', 'On the hosting cluster, Secret clusters/pull-secret exists');
  await remove(intruder);
  await other.get(secrets, 'clusters', 'pull-secret');

  relay.cut(true);
  await hd.condition(
    'HostingClusterReachable',
    'False',
    'Cannot use the hosting cluster of Secret clusters/other',
  );
  await hd.condition('Available', 'Unknown');
  await hd.delete();
  await hd.condition('Available', 'False', 'Nothing is removed until it answers');
  await hub.createSecret(
    'other',
    {},
    { kubeconfig: renderKubeconfig([{ name: 'hub', ...hub.server.connection }]) },
  );
  await hd.condition('Available', 'False', 'now leads to another cluster');
  await hub.get(secrets, 'clusters', 'away-admin-kubeconfig');

  relay.cut(false);
  await hub.createSecret('other', {}, { kubeconfig: relay.kubeconfig });
  await hd.gone();
  expect(await other.client.list(hostedClusters)).toEqual([]);
  expect(await client.get(secrets, { namespace: 'clusters', name: 'away-admin-kubeconfig' })).toBeUndefined();
  await other.gone(namespaces, undefined, 'hosted');
});

test("the issuer is in the hosting cluster's bucket, and that cluster gets no cloud credentials", async () => {
  const before = await snapshot();
  await hub.createSecret(
    'direct',
    {},
    { kubeconfig: renderKubeconfig([{ name: 'other', ...other.server.connection }]) },
  );
  await giveBucket(other, { name: 'of-the-other', region: 'eu-west-1' });
  const hd = await deployment('far').create({
    ...configuring(),
    hostingCluster: 'direct',
    hostedClusterSpec: { pausedUntil: 'true' },
    nodePools: [],
  });
  await hd.condition('Applied', 'True');
  const { spec } = await other.get(hostedClusters, 'clusters', 'far');
  expect(spec.issuerURL).toBe(`https://of-the-other.s3.eu-west-1.amazonaws.com/${spec.infraID}`);
  const names = () => other.server.kubectl(['get', 'secrets,configmaps', '-n=clusters', '-o=name']);
  const own = ['secret/pull-secret', 'configmap/kube-root-ca.crt'];
  expect((await names()).trim().split('\n').toSorted()).toEqual(
    [...own, 'secret/far-pull-secret', 'configmap/far-provider-ca'].toSorted(),
  );
  await remove(hd);
  expect((await names()).trim().split('\n')).toEqual(own);
  expect(await snapshot()).toEqual(before);
});

test("another program's CRD of this name is not taken over, nor are its objects", async () => {
  const label = (value: string | null) =>
    other.client.patch(
      crds,
      { name: deploymentDefinition },
      { metadata: { labels: { [labels.managedBy]: value } } },
    );
  await label(null);
  expect(await runCli(['install'], other.server.kubeconfig)).toMatchObject({
    code: 0,
    stderr: expect.stringContaining(`the CRD ${deploymentDefinition}. The operator ignores its objects`),
  });
  const hd = await new Deployment(other.client, 'theirs').create(completeSpecs({ pausedUntil: 'true' }));
  await other.restartOperator();
  await other.createCluster('later');
  await other.condition('later', 'ValidConfiguration', 'True');
  expect((await hd.object()).metadata.finalizers).toBeUndefined();

  await label(managedBy);
  await other.restartOperator();
  await hd.condition('Applied', 'True');
});
