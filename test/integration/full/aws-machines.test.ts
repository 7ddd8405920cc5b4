// Pools and their provider against moto. One API server is both the management and the hosted cluster, and the
// test is the kubelets. What moto lacks of EC2 (images, client tokens, a listing that lags) is put in front of it.
import * as ec2 from '@aws-sdk/client-ec2';
import { CreateInstanceProfileCommand } from '@aws-sdk/client-iam';
import { afterEach, beforeAll, beforeEach, expect, test } from 'vitest';
import { hostedControlPlanes } from '../../../src/api/hosted-control-plane.ts';
import { machines } from '../../../src/api/machine.ts';
import { labels } from '../../../src/api/names.ts';
import { nodePools } from '../../../src/api/node-pool.ts';
import { ClusterAccess } from '../../../src/controllers/aws/cluster-access.ts';
import { awsMachineControllers } from '../../../src/controllers/aws/machine/controllers.ts';
import { machineController } from '../../../src/controllers/machine/controller.ts';
import { nodePoolController } from '../../../src/controllers/node-pool/controller.ts';
import { startContext } from '../../../src/controllers/operator.ts';
import { Client } from '../../../src/kube/client.ts';
import { Dialler } from '../../../src/kube/dialler.ts';
import { deployments, events, manifest, nodes, secrets } from '../../../src/kube/resources.ts';
import { consoleOutputs } from '../../../src/platforms/aws/console-output.ts';
import { listInstances, tagOf } from '../../../src/platforms/aws/instances.ts';
import { ownedFilter, ownedTags } from '../../../src/platforms/aws/names.ts';
import { samplePool } from '../../support/api-objects.ts';
import { awsFailure } from '../../support/aws-calls.ts';
import { describeImages, flatcar, flatcarImage } from '../../support/aws-images.ts';
import { AwsManagement, roleARN } from '../../support/aws-management.ts';
import { deniedCalls, expectLeastPrivilege, policyFor } from '../../support/aws-policy.ts';
import { untilCondition } from '../../support/conditions.ts';
import { eventually } from '../../support/eventually.ts';
import { startOperator } from '../../support/operator.ts';

const management = new AwsManagement();
const [namespace, infraID] = ['clusters-cloud', 'cloud-infra'];
const emptyListing = {
  status: 200,
  body: '<DescribeInstancesResponse><reservationSet/></DescribeInstancesResponse>',
};
let workerGroup: string;
let images;
const earlierCalls = [];
/** By the action's name, without the service. */
let instead;

const send = (command) => management.moto.aws().ec2.send(command);
const callsOf = (name: string) => management.moto.calls.filter(({ action }) => action === `ec2:${name}`);
const forgetCalls = () => earlierCalls.push(...management.moto.calls.splice(0));
const pool = (name: string) => management.get(nodePools, 'clusters', name);
const patchPool = (name: string, spec: object) =>
  management.client.patch(nodePools, { namespace: 'clusters', name }, { spec });
const condition = (name: string, type: string, status, text = '') =>
  untilCondition(() => pool(name), type, status, { text });
const machinesOf = (name: string) =>
  management.client.list(machines, { namespace, labelSelector: `${labels.nodePool}=${name}` });

async function createGroup(GroupName: string, VpcId = management.vpcID): Promise<string> {
  return (await send(new ec2.CreateSecurityGroupCommand({ GroupName, Description: 'test', VpcId }))).GroupId;
}

async function createPool(name: string, aws: object = {}, spec: object = {}): Promise<void> {
  const platform = {
    type: 'AWS',
    aws: { instanceType: 'm5.large', subnet: { id: management.subnetID }, ...aws },
  };
  await management.client.create(
    nodePools,
    samplePool({ clusterName: 'cloud', replicas: 1, platform, ...spec }, { name }),
  );
}

function launched(name: string, count = 1) {
  return eventually(async () => {
    const all = await machinesOf(name);
    expect(all.map(({ status }) => status?.stage)).toEqual(Array(count).fill('Launched'));
    return all;
  });
}

/** Of the pool's, those that are not terminated. */
async function instancesOf(name: string): Promise<ec2.Instance[]> {
  const all = await listInstances(management.moto.aws(), [ownedFilter(infraID)]);
  return all.filter((each) => tagOf(each, 'Name').startsWith(`${name}-`) && each.State.Name !== 'terminated');
}

async function join({ status }, providerID = status.providerID): Promise<string> {
  const { address: name } = status.addresses.find(({ type }) => type === 'Hostname');
  const node = {
    metadata: { name },
    spec: { providerID },
    status: { conditions: [{ type: 'Ready', status: 'True' }] },
  };
  await management.client.create(nodes, manifest(nodes, node));
  return name;
}

/** Waits until the provider has had this many more turns. */
async function turns(count: number): Promise<void> {
  const before = callsOf('DescribeInstances').length;
  await eventually(() => expect(callsOf('DescribeInstances').length).toBeGreaterThan(before + count));
}

async function runPoolControllers(settings, signal): Promise<void> {
  const context = await startContext(settings, signal);
  const all = [
    nodePoolController(context),
    machineController(context),
    ...awsMachineControllers(context, new ClusterAccess()),
  ];
  context.guests.open(namespace, management.server.connection);
  await Promise.all(all.map((each) => each.run(signal)));
}

async function restartOperator(): Promise<void> {
  await management.operator.stop();
  const settings = { dialler: new Dialler({ allow: ['127.0.0.1/32'] }) };
  management.operator = await startOperator(
    management.server,
    undefined,
    Client,
    settings,
    runPoolControllers,
  );
}

beforeAll(async () => {
  const { client, moto } = management;
  const resourceTags = [
    { key: 'team', value: 'cluster', overridePolicy: 'Allow' },
    { key: 'owner', value: 'cluster' },
  ];
  await management.createCluster('cloud', { infraID, ...management.spec({ resourceTags }) });
  await management.get(deployments, namespace, 'ignition-server');
  await management.operator.stop();
  workerGroup = await createGroup('workers');
  for (const InstanceProfileName of [`${infraID}-worker`, 'own'])
    await moto.aws().iam.send(new CreateInstanceProfileCommand({ InstanceProfileName }));

  const { metadata } = await management.get(hostedControlPlanes, namespace, 'cloud');
  const common = { reason: 'Test', message: '', lastTransitionTime: '2020-01-01T00:00:00Z' };
  const conditions = Object.entries({ Available: 'True', DataIntact: 'True', Progressing: 'False' }).map(
    ([type, status]) => ({ type, status, observedGeneration: metadata.generation, ...common }),
  );
  const status = {
    rolloutPending: false,
    conditions,
    platform: { aws: { defaultWorkerSecurityGroupID: workerGroup } },
  };
  await client.patch(hostedControlPlanes, metadata, { status }, { subresource: 'status' });
  moto.intercept = (call, forward) => {
    const name = call.action.split(':')[1];
    if (instead?.[name]) return instead[name](call, forward);
    return name === 'DescribeImages' ? describeImages(call, images) : forward();
  };
  await restartOperator();
});

beforeEach(() => {
  [images, instead] = [Object.values(flatcar), {}];
  forgetCalls();
});

afterEach(async () => {
  instead = {};
  const { client } = management;
  for (const { metadata } of await client.list(nodePools)) await client.delete(nodePools, metadata);
  await eventually(async () => expect(await client.list(nodePools)).toEqual([]));
});

test("an instance has the pool's settings, its node is known by name and provider ID, and both go with the pool", async () => {
  const { client, vpcID } = management;
  const [byID, byName] = [await createGroup('by-id'), await createGroup('by-name')];
  const { Vpc } = await send(new ec2.CreateVpcCommand({ CidrBlock: '10.1.0.0/16' }));
  await createGroup('by-name', Vpc.VpcId);
  const TagSpecifications = [{ ResourceType: 'subnet', Tags: [{ Key: 'use', Value: 'nodes' }] }];
  const createSubnet = (VpcId, CidrBlock) =>
    send(
      new ec2.CreateSubnetCommand({ VpcId, CidrBlock, AvailabilityZone: 'us-east-1b', TagSpecifications }),
    );
  await createSubnet(Vpc.VpcId, '10.1.0.0/17');
  await createSubnet(vpcID, '10.0.1.0/28');
  const { Subnet } = await createSubnet(vpcID, '10.0.2.0/24');
  await createPool('full', {
    instanceType: 'c5.xlarge',
    instanceProfile: 'own',
    subnet: { filters: [{ name: 'tag:use', values: ['nodes'] }] },
    securityGroups: [{ id: byID }, { filters: [{ name: 'group-name', values: ['by-name', 'default'] }] }],
    rootVolume: { size: 120, type: 'io2', iops: 4000, encrypted: true, encryptionKey: 'alias/nodes' },
    resourceTags: ['team', 'owner'].map((key) => ({ key, value: 'pool' })),
    placement: { tenancy: 'dedicated', spot: { maxPrice: '0.25' } },
  });
  const [machine] = await launched('full');
  const [instance] = await instancesOf('full');
  expect(instance).toMatchObject({
    InstanceType: 'c5.xlarge',
    ImageId: flatcar.amd64.id,
    SubnetId: Subnet.SubnetId,
    MetadataOptions: { HttpTokens: 'required', HttpPutResponseHopLimit: 1 },
  });
  expect(new Set(instance.SecurityGroups.map(({ GroupId }) => GroupId))).toEqual(
    new Set([workerGroup, byID, byName]),
  );
  expect([tagOf(instance, 'team'), tagOf(instance, 'owner')]).toEqual(['pool', 'cluster']);
  await condition('full', 'AWSResourceTagConflict', 'True', "the cluster's value for owner");

  const [{ params, caller }] = callsOf('RunInstances');
  expect(caller).toBe(roleARN('node-pool'));
  expect(params).toMatchObject({
    'IamInstanceProfile.Name': 'own',
    'Placement.Tenancy': 'dedicated',
    'InstanceMarketOptions.MarketType': 'spot',
    'InstanceMarketOptions.SpotOptions.MaxPrice': '0.25',
    'BlockDeviceMapping.1.DeviceName': '/dev/xvda',
    'BlockDeviceMapping.1.Ebs.VolumeSize': '120',
    'BlockDeviceMapping.1.Ebs.VolumeType': 'io2',
    'BlockDeviceMapping.1.Ebs.Iops': '4000',
    'BlockDeviceMapping.1.Ebs.Encrypted': 'true',
    'BlockDeviceMapping.1.Ebs.KmsKeyId': 'alias/nodes',
    'TagSpecification.2.ResourceType': 'volume',
    'TagSpecification.3.ResourceType': 'network-interface',
    UserData: (await management.get(secrets, namespace, machine.spec.userDataSecret.name)).data.value,
  });
  expect(machine.status.providerID).toBe(`aws:///us-east-1b/${instance.InstanceId}`);
  expect(machine.status.addresses).toEqual(
    expect.arrayContaining([
      { type: 'Hostname', address: instance.PrivateDnsName },
      { type: 'InternalIP', address: instance.PrivateIpAddress },
    ]),
  );

  const node = await join(machine);
  await condition('full', 'Ready', 'True');
  const outputs = [];
  for await (const each of consoleOutputs(management.moto.aws(), infraID)) outputs.push(each);
  expect(outputs).toEqual([
    {
      instanceID: instance.InstanceId,
      name: machine.metadata.name,
      output: expect.stringContaining('Linux'),
    },
  ]);

  await client.delete(nodePools, { namespace: 'clusters', name: 'full' });
  await management.gone(nodePools, 'clusters', 'full');
  expect(await instancesOf('full')).toEqual([]);
  expect(await client.get(nodes, { name: node })).toBeUndefined();
});

test('settled machines cause no writes, and share one call', async () => {
  await createPool('calm', {}, { replicas: 3 });
  const versions = async () => (await machinesOf('calm')).map(({ metadata }) => metadata.resourceVersion);
  await launched('calm', 3);
  await turns(1);
  const before = await versions();
  forgetCalls();
  await turns(1);
  expect(await versions()).toEqual(before);
  const asked = management.moto.calls.map(({ action, params }) => `${action} ${params['Filter.1.Name']}`);
  expect(new Set(asked)).toEqual(new Set([`ec2:DescribeInstances ${ownedFilter(infraID).Name}`]));
});

test("a pool pins Flatcar's newest image for its architecture, and keeps it until it is withdrawn", async () => {
  const [older, newer] = [
    flatcarImage('ami-0000000a', '4230.2.1', 'arm64'),
    flatcarImage('ami-0000000b', '4230.10.0', 'arm64'),
  ];
  images.push(older, { ...flatcarImage('ami-0000000c', '9999.0.0', 'arm64'), owner: '111111111111' });
  await createPool('pinned', { instanceType: 'm6g.large' }, { arch: 'arm64' });
  const [first] = await launched('pinned');
  const { revision, platform } = (await pool('pinned')).status;
  expect(platform).toEqual({ aws: { ami: flatcar.arm64.id } });

  const booted = async () => (await instancesOf('pinned')).map(({ ImageId }) => ImageId);
  images.push(newer);
  await restartOperator();
  await patchPool('pinned', { replicas: 2 });
  await launched('pinned', 2);
  expect(await booted()).toEqual([flatcar.arm64.id, flatcar.arm64.id]);

  images = [older, newer];
  await patchPool('pinned', { replicas: 3 });
  const all = await launched('pinned', 3);
  expect(await booted()).toEqual([flatcar.arm64.id, flatcar.arm64.id, newer.id]);
  expect(all.map(({ metadata }) => metadata.uid)).toContain(first.metadata.uid);
  expect((await pool('pinned')).status).toMatchObject({ revision, platform: { aws: { ami: newer.id } } });
});

/** EC2 launches at the first request, but no reply comes back and no listing shows the instance. */
function loseReplies(): void {
  let reply;
  instead.DescribeInstances = () => emptyListing;
  instead.RunInstances = async (_, forward) => {
    await (reply ??= forward());
    throw new Error('lost');
  };
}

test('lost replies, a listing that lags and a restart make no second instance', async () => {
  const TagSpecifications = [{ ResourceType: 'subnet', Tags: [{ Key: 'use', Value: 'lost' }] }];
  const createSubnet = (CidrBlock, AvailabilityZone) =>
    send(
      new ec2.CreateSubnetCommand({
        VpcId: management.vpcID,
        CidrBlock,
        AvailabilityZone,
        TagSpecifications,
      }),
    );
  const { Subnet } = await createSubnet('10.0.3.0/28', 'us-east-1a');
  loseReplies();
  await createPool('lost', { subnet: { filters: [{ name: 'tag:use', values: ['lost'] }] } });
  await eventually(async () => expect(await instancesOf('lost')).toHaveLength(1));
  // The filter now prefers another zone, where the client token would not hold.
  await createSubnet('10.0.4.0/24', 'us-east-1c');
  instead.RunInstances = (call) => awsFailure(call, 'IdempotentParameterMismatch');
  await restartOperator();
  await condition('lost', 'Ready', 'False', 'waiting for EC2 to list the instance');

  instead = { RunInstances: instead.RunInstances };
  const [machine] = await launched('lost');
  const [instance, ...more] = await instancesOf('lost');
  expect(more).toEqual([]);
  expect(machine.status.providerID).toContain(instance.InstanceId);
  const attempts = callsOf('RunInstances').map(({ params }) => `${params.ClientToken} ${params.SubnetId}`);
  expect(new Set(attempts)).toEqual(new Set([`${machine.metadata.uid} ${Subnet.SubnetId}`]));
});

test('a Machine that is deleted just after a lost reply waits for its instance to be listed, and ends it', async () => {
  loseReplies();
  await createPool('brief');
  await eventually(async () => expect(await instancesOf('brief')).toHaveLength(1));
  await management.client.delete(nodePools, { namespace: 'clusters', name: 'brief' });
  await eventually(async () =>
    expect((await machinesOf('brief'))[0].metadata.finalizers).not.toContain('hypershift.openshift.io/drain'),
  );
  await restartOperator();
  await turns(1);
  expect(await machinesOf('brief')).toHaveLength(1);
  instead = {};
  await management.gone(nodePools, 'clusters', 'brief');
  expect(await instancesOf('brief')).toEqual([]);
});

test('an instance that is terminated is replaced, without autoRepair', async () => {
  await createPool('reclaimed');
  const [machine] = await launched('reclaimed');
  const node = await join(machine);
  await condition('reclaimed', 'AllMachinesReady', 'True');
  const [{ InstanceId }] = await instancesOf('reclaimed');
  await send(new ec2.TerminateInstancesCommand({ InstanceIds: [InstanceId] }));
  await management.gone(machines, namespace, machine.metadata.name);
  await launched('reclaimed');
  expect(await management.client.get(nodes, { name: node })).toBeUndefined();
  const said = (await management.client.list(events, { namespace: 'clusters' })).map(
    ({ message }) => message,
  );
  expect(said).toContainEqual(expect.stringContaining(`its instance ${InstanceId} was terminated`));
});

test('one that ends before its node has joined stays to be seen, and is replaced five minutes after its launch', async () => {
  await createPool('stillborn');
  const [{ metadata }] = await launched('stillborn');
  const [{ InstanceId }] = await instancesOf('stillborn');
  await send(new ec2.TerminateInstancesCommand({ InstanceIds: [InstanceId] }));
  await condition('stillborn', 'Ready', 'False', `its instance ${InstanceId} was terminated`);
  await restartOperator();
  await turns(1);
  expect(callsOf('RunInstances')).toHaveLength(1);
  const annotations = {
    'hypershift.openshift.io/aws-launched-at': new Date(Date.now() - 300_000).toISOString(),
  };
  await management.client.patch(machines, metadata, { metadata: { annotations } });
  await management.gone(machines, namespace, metadata.name);
  await launched('stillborn');
});

test('an instance that loses its tags is not taken for gone, and still ends with its Machine', async () => {
  await createPool('untagged');
  await launched('untagged');
  const [{ InstanceId, Tags }] = await instancesOf('untagged');
  await send(new ec2.DeleteTagsCommand({ Resources: [InstanceId], Tags }));
  await patchPool('untagged', { replicas: 0 });
  await launched('untagged', 0);
  const [{ State }] = await listInstances(management.moto.aws(), [
    { Name: 'instance-id', Values: [InstanceId] },
  ]);
  expect(State.Name).toBe('terminated');
  // It takes a wider policy than ours, as the manual says.
  expect(deniedCalls(management.moto.calls.splice(0), policyFor('node-pool', { infraID }))).toEqual([
    `ec2:TerminateInstances on instance/${InstanceId}`,
  ]);
});

test("an instance whose Machine was forced away is terminated, and another's with the same infra ID is not", async () => {
  const Tags = ownedTags(infraID, 'neighbour-a', { 'hypershift.openshift.io/machine': 'another-cluster/a' });
  const TagSpecifications = [{ ResourceType: 'instance', Tags }];
  await send(new ec2.RunInstancesCommand({ ImageId: 'ami-1', MinCount: 1, MaxCount: 1, TagSpecifications }));
  await createPool('forced');
  const [{ metadata }] = await launched('forced');
  await management.operator.stop();
  await management.client.patch(machines, metadata, { metadata: { finalizers: null } });
  await management.client.delete(machines, metadata);
  await restartOperator();
  const [successor] = await launched('forced');
  await eventually(async () =>
    expect((await instancesOf('forced')).map((each) => tagOf(each, 'Name'))).toEqual([
      successor.metadata.name,
    ]),
  );
  expect(await instancesOf('neighbour')).toHaveLength(1);
});

test.each([
  ['RunInstances', 'InsufficientInstanceCapacity', 'EC2 has no such capacity in this zone'],
  ['RunInstances', 'VcpuLimitExceeded', "The account's quota is used up"],
  ['DescribeInstances', 'AuthFailure', `AWS does not accept the credentials of role ${roleARN('node-pool')}`],
])('the pool says why when %s fails with %s, and can still shrink', async (action, code, text) => {
  instead[action] = (call) => awsFailure(call, code);
  await createPool('refused', {}, { replicas: 2 });
  await condition('refused', 'Ready', 'False', text);
  await patchPool('refused', { replicas: 1 });
  await eventually(async () => expect(await machinesOf('refused')).toHaveLength(1));
  instead = {};
  await launched('refused');
  expect(await instancesOf('refused')).toHaveLength(1);
});

test('a launch that came to nothing long ago does not keep a correction from its Machine', async () => {
  instead.RunInstances = (call) => awsFailure(call, 'Unsupported');
  await createPool('pinned', {}, { management: { upgradeType: 'InPlace' } });
  await condition('pinned', 'Ready', 'False', 'Unsupported');
  await management.operator.stop();
  const [{ metadata }] = await machinesOf('pinned');
  const annotations = {
    'hypershift.openshift.io/aws-launched-at': '2020-01-01T00:00:00Z',
    'hypershift.openshift.io/aws-subnet': management.subnetID,
  };
  await management.client.patch(machines, metadata, { metadata: { annotations } });
  await patchPool('pinned', { platform: { aws: { instanceType: 'c5.large' } } });
  instead.RunInstances = (call, forward) =>
    call.params.InstanceType === 'c5.large' ? forward() : awsFailure(call, 'Unsupported');
  await restartOperator();
  await eventually(async () =>
    expect(await instancesOf('pinned')).toMatchObject([{ InstanceType: 'c5.large' }]),
  );
});

test('a wrong image, subnet or group is named, and its correction takes effect even in a pool that rolls nothing', async () => {
  const change = (aws) => patchPool('wrong', { platform: { aws } });
  await createPool('wrong', { ami: 'ami-0badbadb' }, { management: { upgradeType: 'InPlace' } });
  await condition(
    'wrong',
    'ValidPlatformImage',
    'False',
    'ami-0badbadb is not available to the account in us-east-1',
  );
  await condition('wrong', 'Ready', 'False', 'ami-0badbadb is not available');
  await change({ ami: flatcar.arm64.id });
  await condition('wrong', 'Ready', 'False', "is not for amd64, the pool's arch");
  await change({ ami: flatcar.amd64.id, subnet: { id: 'subnet-0badbadb' } });
  await condition('wrong', 'Ready', 'False', `VPC ${management.vpcID} has no subnet subnet-0badbadb`);
  const securityGroups = [{ filters: [{ name: 'group-name', values: ['default'] }] }];
  await change({ subnet: { id: management.subnetID }, securityGroups });
  await condition('wrong', 'Ready', 'False', 'has no security group, other than its default one');
  expect(callsOf('RunInstances')).toEqual([]);
  await change({ securityGroups: null });
  await launched('wrong');
  expect((await pool('wrong')).status.platform).toBeUndefined();
});

test("a node that has the name but another instance's provider ID is not the Machine's", async () => {
  await createPool('reused');
  const [machine] = await launched('reused');
  const name = await join(machine, 'aws:///us-east-1a/i-00000000000000000');
  await condition('reused', 'AllMachinesReady', 'False', 'another provider ID');
  expect((await pool('reused')).status.replicas).toBe(0);
  await management.client.delete(nodes, { name });
  await join(machine);
  await condition('reused', 'Ready', 'True');
});

test('the node-pool policy allows every call that was made above, and no other action', () => {
  // Whoever gives a pool a profile of their own must let the role pass it.
  const calls = earlierCalls.map((call) =>
    call.params['IamInstanceProfile.Name'] === 'own'
      ? { ...call, params: { ...call.params, 'IamInstanceProfile.Name': `${infraID}-worker` } }
      : call,
  );
  expectLeastPrivilege(calls, [roleARN('node-pool')], policyFor('node-pool', { infraID }));
});
