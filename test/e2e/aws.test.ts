// A cluster on AWS from its creation to its end, with moto as the cloud and sandbox machines as its instances.
import type { Instance } from '@aws-sdk/client-ec2';
import { expect, test } from 'vitest';
import { accountSnapshot, createPublicZone } from '../support/aws-account.ts';
import { AwsHosts } from '../support/aws-hosts.ts';
import { flatcar } from '../support/aws-images.ts';
import { AwsSandbox } from '../support/aws-sandbox.ts';
import { Hosted } from '../support/hosted.ts';
import { Pool } from '../support/pool.ts';
import { webPod } from '../support/sandbox-workloads.ts';
import { scenario } from '../support/scenario.ts';
import { hostArchitecture } from '../../src/sandbox/host-architecture.ts';

const cloud = new AwsSandbox();
const hosts = new AwsHosts();
const cluster = new Hosted('aws');
const pool = new Pool(cluster, 'aws-ca-central-1a');
const [region, infraID] = ['ca-central-1', 'aws-infra'];
const uninitialized = 'node.cloudprovider.kubernetes.io/uninitialized';
let emptyAccount: object;
let instance: Instance;

scenario([cluster], async () => {
  const aws = cloud.moto.aws(region);
  await createPublicZone(aws, 'example.com');
  emptyAccount = await accountSnapshot(aws);
  await cluster.sandbox.hypershift([
    'create',
    'cluster',
    'aws',
    `--name=${cluster.name}`,
    `--infra-id=${infraID}`,
    `--region=${region}`,
    `--arch=${hostArchitecture}`,
    '--base-domain=example.com',
    '--node-pool-replicas=1',
    '--control-plane-availability-policy=SingleReplica',
    ...cloud.clusterFlags,
  ]);
  await cluster.condition('Available', 'True');
  await cluster.saveKubeconfig();
  [instance] = await hosts.bootAll(aws, infraID, 1);
});

test("an instance's user data boots a Ready node, which has its private DNS name and is linked to its Machine", async () => {
  const [machine] = await pool.settled(1, { platform: { aws: { ami: flatcar[hostArchitecture].id } } });
  const providerID = `aws:///ca-central-1a/${instance.InstanceId}`;
  expect(machine.status).toMatchObject({ providerID, nodeName: instance.PrivateDnsName });
  expect(await pool.node()).toMatchObject({
    spec: { providerID },
    status: {
      addresses: expect.arrayContaining([{ type: 'InternalIP', address: instance.PrivateIpAddress }]),
      conditions: expect.arrayContaining([expect.objectContaining({ type: 'Ready', status: 'True' })]),
    },
  });
});

test('the node waits for the cloud controller, and then takes pods that the API server can reach', async () => {
  // The sandbox has no image of the cloud controller, so the test does its part.
  await cluster.condition('CloudControllerAvailable', 'False', uninitialized);
  expect((await pool.node()).spec.taints).toContainEqual(expect.objectContaining({ key: uninitialized }));
  await cluster.kubectl(['taint', 'node', instance.PrivateDnsName, `${uninitialized}-`]);

  await cluster.start(webPod('web'));
  expect(await cluster.fetchFrom('web', 'http://127.0.0.1:8080')).toBe('web');
});

test('destroying the cluster leaves the account as it was', async () => {
  await cluster.destroy();
  await cluster.expectNothingLeft();
  expect(await accountSnapshot(cloud.moto.aws(region))).toEqual(emptyAccount);
  // Not the command's sweep, which would hide a Machine that had let go of its instance.
  const terminations = cloud.moto.calls.filter(({ action }) => action === 'ec2:TerminateInstances');
  expect(terminations).toMatchObject([
    { caller: expect.stringContaining('node-pool'), params: { 'InstanceId.1': instance.InstanceId } },
  ]);
});
