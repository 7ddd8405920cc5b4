// PrivateLink on moto. The test plays the management cluster's cloud controller, and what moto leaves out of AWS.
import { X509Certificate } from 'node:crypto';
import * as ec2 from '@aws-sdk/client-ec2';
import { CreateLoadBalancerCommand } from '@aws-sdk/client-elastic-load-balancing-v2';
import * as route53 from '@aws-sdk/client-route-53';
import { beforeAll, beforeEach, expect, test } from 'vitest';
import { awsEndpointServices } from '../../../src/api/aws-endpoint-service.ts';
import { hostedClusters } from '../../../src/api/hosted-cluster.ts';
import { nodePools } from '../../../src/api/node-pool.ts';
import { operatorLabels } from '../../../src/install/operator.ts';
import { configMaps, secrets, services } from '../../../src/kube/resources.ts';
import { secretValue } from '../../../src/kube/secret-data.ts';
import { policyOf } from '../../../src/platforms/aws/iam/grant.ts';
import { endpointServiceGrants } from '../../../src/platforms/aws/iam/grants/operator.ts';
import { privateLinkSecretName } from '../../../src/platforms/aws/operator-secrets.ts';
import { publishedBy, samplePool } from '../../support/api-objects.ts';
import { type AwsCall, awsFailure } from '../../support/aws-calls.ts';
import { AwsManagement, roleARN } from '../../support/aws-management.ts';
import { expectLeastPrivilege, policyFor } from '../../support/aws-policy.ts';
import type { Answer } from '../../support/cloud-endpoint.ts';
import { eventually } from '../../support/eventually.ts';
import { motoCredentials } from '../../support/moto.ts';

const management = new AwsManagement();
const role = roleARN('control-plane-operator');
const [service, endpoint] = ['AWSEndpointServiceAvailable', 'AWSEndpointAvailable'];
const names = ['api.one.hypershift.local', '*.apps.one.hypershift.local'];
const aws = () => management.moto.aws();
const routerOf = (name) => ({ namespace: `clusters-${name}`, name: 'private-router' });
const linkOf = (name) => management.get(awsEndpointServices, `clusters-${name}`, 'private-router');
const patchCluster = (name, patch) =>
  management.client.patch(hostedClusters, { namespace: 'clusters', name }, patch);
const patchAws = (name, settings) => patchCluster(name, { spec: { platform: { aws: settings } } });

/** By cluster. */
const [infraIDs, localZones] = [new Map<string, string>(), new Map<string, string>()];
let balancerSubnets: string[];
let meddle: ((call: AwsCall, forward: () => Promise<Answer>) => Answer | Promise<Answer>) | undefined;

beforeAll(async () => {
  const { VpcId } = (await aws().ec2.send(new ec2.CreateVpcCommand({ CidrBlock: '10.9.0.0/16' }))).Vpc;
  balancerSubnets = [
    await createSubnet('a', '10.9.0.0/24', VpcId),
    await createSubnet('b', '10.9.1.0/24', VpcId),
  ];
  const replies = new Map<string, Answer>();
  management.moto.intercept = (call, forward) => {
    const { ClientToken: token } = call.params;
    // moto ignores these tokens.
    const once = async () =>
      token ? (replies.get(token) ?? replies.set(token, await forward()).get(token)) : forward();
    return meddle ? meddle(call, once) : once();
  };
});
beforeEach(() => void (meddle = undefined));

async function createSubnet(zone: string, CidrBlock: string, VpcId = management.vpcID): Promise<string> {
  const request = { VpcId, CidrBlock, AvailabilityZone: `us-east-1${zone}` };
  return (await aws().ec2.send(new ec2.CreateSubnetCommand(request))).Subnet.SubnetId;
}

async function createZone(cluster: string, VPCId = management.vpcID): Promise<string> {
  const request = {
    Name: `${cluster}.hypershift.local`,
    CallerReference: cluster + VPCId,
    HostedZoneConfig: { PrivateZone: true, Comment: 'moto needs one' },
    VPC: { VPCId, VPCRegion: 'us-east-1' as const },
  };
  const { HostedZone } = await aws().route53.send(new route53.CreateHostedZoneCommand(request));
  localZones.set(cluster, HostedZone.Id.split('/').at(-1));
  return localZones.get(cluster);
}

async function createBalancer(Name: string, cluster: string): Promise<string> {
  const Tags = [{ Key: 'kubernetes.io/service-name', Value: `clusters-${cluster}/private-router` }];
  const request = { Name, Type: 'network', Scheme: 'internal', Subnets: balancerSubnets, Tags } as const;
  return (await aws().elbv2.send(new CreateLoadBalancerCommand(request))).LoadBalancers[0].DNSName;
}

async function assign(cluster: string, hostname: string, name = 'private-router'): Promise<void> {
  const { metadata } = await management.get(services, `clusters-${cluster}`, name);
  const status = { loadBalancer: { ingress: [{ hostname }] } };
  await management.client.patch(services, metadata, { status }, { subresource: 'status' });
}

function createCluster(name: string, settings: object = {}, spec: object = {}) {
  infraIDs.set(name, `${name}-infra`);
  return management.createCluster(name, {
    infraID: infraIDs.get(name),
    ...management.spec({ endpointAccess: 'Private', ...settings }),
    services: publishedBy(`LoadBalancer api-${name}.example.com`, 'Route', 'Route'),
    ...spec,
  });
}

/** What a cluster has in AWS. */
async function cloudOf(cluster: string) {
  const isOwn = ({ Tags }) => Tags?.some(({ Value }) => Value?.startsWith(`clusters-${cluster}/`));
  const client = aws().ec2;
  const { ServiceConfigurations } = await client.send(
    new ec2.DescribeVpcEndpointServiceConfigurationsCommand(),
  );
  const { VpcEndpoints } = await client.send(new ec2.DescribeVpcEndpointsCommand());
  const { SecurityGroups } = await client.send(new ec2.DescribeSecurityGroupsCommand());
  const { HostedZones } = await aws().route53.send(new route53.ListHostedZonesCommand());
  const sets = await Promise.all(
    HostedZones.filter(({ Name }) => Name.startsWith(`${cluster}.`)).map(({ Id }) =>
      aws().route53.send(new route53.ListResourceRecordSetsCommand({ HostedZoneId: Id })),
    ),
  );
  return {
    services: ServiceConfigurations.filter(isOwn),
    endpoints: VpcEndpoints.filter((each) => isOwn(each) && String(each.State) !== 'deleted'),
    groups: SecurityGroups.filter(isOwn),
    targets: sets
      .flatMap(({ ResourceRecordSets }) => ResourceRecordSets)
      .flatMap(({ Type, ResourceRecords }) => (Type === 'CNAME' ? ResourceRecords[0].Value : [])),
  };
}

/** One of each, joined from the load balancer to the records, and status names them. */
function expectConnected(cluster: string) {
  return eventually(async () => {
    const { status } = await linkOf(cluster);
    const cloud = await cloudOf(cluster);
    const host = cloud.endpoints[0]?.DnsEntries[0].DnsName;
    expect(status?.dnsNames).toHaveLength(2);
    expect(cloud).toMatchObject({
      services: [{ ServiceName: status.endpointServiceName, AcceptanceRequired: false }],
      endpoints: [
        {
          VpcEndpointId: status.endpointID,
          ServiceName: status.endpointServiceName,
          Groups: [{ GroupId: status.securityGroupID }],
        },
      ],
      groups: [{ GroupId: status.securityGroupID }],
      targets: [host, host],
    });
    return { ...cloud, status, host };
  });
}

async function principalsOf(cluster: string): Promise<string[]> {
  const [{ ServiceId }] = (await cloudOf(cluster)).services;
  const reply = await aws().ec2.send(new ec2.DescribeVpcEndpointServicePermissionsCommand({ ServiceId }));
  return reply.AllowedPrincipals.map(({ Principal }) => Principal).toSorted((a, b) => a.localeCompare(b));
}

const rangesOf = async (cluster) =>
  (await cloudOf(cluster)).groups[0].IpPermissions.flatMap(({ FromPort, IpRanges }) =>
    IpRanges.map(({ CidrIp }) => `${CidrIp} ${FromPort}`),
  ).toSorted();

const nothing = { services: [], endpoints: [], groups: [], targets: [] };

// The tests take one management cluster through its life, in order.

test('an operator without credentials says so, and such a cluster can be deleted', async () => {
  await createCluster('early');
  await assign('early', await createBalancer('early', 'early'));
  await management.condition('early', service, 'False', 'Install it with --private-platform AWS');
  await management.condition('early', 'Available', 'False', 'no credentials for PrivateLink');
  await management.client.delete(hostedClusters, { namespace: 'clusters', name: 'early' });
  await management.gone(hostedClusters, 'clusters', 'early');
});

test('a cluster is connected once, although replies are lost and new things are listed late', async () => {
  const seen = new Map<string, number>();
  meddle = async (call, forward) => {
    const count = seen.set(call.action, (seen.get(call.action) ?? 0) + 1).get(call.action);
    const reply = await forward();
    if (count === 1 && /:Create(Vpc|Security)/.test(call.action)) throw new Error('lost');
    if (count <= 2 && /DescribeVpcEndpoint(s|ServiceConfigurations)$/.test(call.action))
      return { status: 200, body: '<Response></Response>' };
    return reply;
  };
  await createCluster('one', { resourceTags: [{ key: 'team', value: 'blue' }] });
  await management.condition('one', service, 'False', 'no credentials');
  await management.giveOperator(privateLinkSecretName);
  const secret = { namespace: 'hypershift', name: privateLinkSecretName };
  await management.client.patch(secrets, secret, { metadata: { labels: operatorLabels } });
  await management.condition('one', service, 'False', 'has no load balancer yet');
  await assign('one', await createBalancer('one', 'one'));

  // A zone of that name for another VPC is not the cluster's.
  await createZone('one', 'vpc-elsewhere');
  await management.condition('one', 'InfrastructureReady', 'False', 'no private zone one.hypershift.local');
  await management.condition('one', service, 'True');
  const dnsZoneID = await createZone('one');
  const { status, endpoints } = await expectConnected('one');
  expect(status).toMatchObject({ dnsNames: names, dnsZoneID });
  expect(endpoints[0]).toMatchObject({
    SubnetIds: [management.subnetID],
    Tags: expect.arrayContaining([{ Key: 'team', Value: 'blue' }]),
  });
  expect(await principalsOf('one')).toEqual([role]);
  expect(await rangesOf('one')).toEqual(['10.0.0.0/16 443']);
  await management.condition('one', endpoint, 'True');
  await management.condition('one', 'InfrastructureReady', 'True');

  const callersOf = (pattern) =>
    new Set(management.moto.calls.filter(({ action }) => pattern.test(action)).map(({ caller }) => caller));
  expect(callersOf(/VpcEndpointService/)).toEqual(new Set([motoCredentials.accessKeyId]));
  expect(callersOf(/VpcEndpoints?$|^route53:/)).toEqual(new Set([role]));
}, 90_000);

test('Private exposes nothing, PublicAndPrivate adds the API server, and the endpoint stays through both', async () => {
  const before = await expectConnected('one');
  const published = async () =>
    (await management.client.list(services, { namespace: 'clusters-one' }))
      .filter(({ spec }) => spec.type !== 'ClusterIP')
      .map(({ metadata, spec }) => `${metadata.name} ${spec.externalName ?? spec.type}`);
  const hidden = ['private-router LoadBalancer', `private-router-external ${before.host}`];
  await eventually(async () => expect(await published()).toEqual(hidden));
  const serving = secretValue(await management.get(secrets, 'clusters-one', 'kas-server-crt'), 'tls.crt');
  expect(new X509Certificate(serving).checkHost(names[0])).toBe(names[0]);
  const table = (await management.get(configMaps, 'clusters-one', 'router-table')).data['table.map'];
  expect(table).toContain('ignition-server.apps.one.hypershift.local');
  expect(table).not.toContain('public/');

  await patchAws('one', { endpointAccess: 'PublicAndPrivate' });
  await eventually(async () => expect(await published()).toEqual(['kube-apiserver LoadBalancer', hidden[0]]));
  await patchAws('one', { endpointAccess: 'Public' });
  await management.condition('one', 'ValidConfiguration', 'False', 'would cut the nodes off');
  await patchAws('one', { endpointAccess: 'Private' });
  await eventually(async () => expect(await published()).toEqual(hidden));
  expect((await expectConnected('one')).status.endpointID).toBe(before.status.endpointID);
});

test("the endpoint follows the pools' subnets, one in each zone that the service offers", async () => {
  const [inB, alsoInB, inC] = [
    await createSubnet('b', '10.0.1.0/24'),
    await createSubnet('b', '10.0.2.0/24'),
    await createSubnet('c', '10.0.3.0/24'),
  ];
  const createPool = (name, subnet) => {
    const platform = { type: 'AWS', aws: { instanceType: 'm5.large', ami: 'ami-1', subnet } };
    return management.client.create(
      nodePools,
      samplePool({ clusterName: 'one', replicas: 0, platform }, { name }),
    );
  };
  const expectSubnets = (ids) =>
    eventually(async () => {
      expect((await cloudOf('one')).endpoints[0].SubnetIds.toSorted()).toEqual(ids.toSorted());
      expect((await linkOf('one')).spec.subnetIDs).toEqual(ids.toSorted());
    });
  await createPool('b', { filters: [{ name: 'cidr-block', values: ['10.0.1.0/24'] }] });
  await expectSubnets([inB]);
  await createPool('also-b', { id: alsoInB });
  await createPool('c', { id: inC });
  await createPool('mistyped', { id: 'subnet-0' });
  await createPool('a', { id: management.subnetID });
  await expectSubnets([inB, management.subnetID]);
  await management.client.delete(nodePools, { namespace: 'clusters', name: 'b' });
  await expectSubnets([alsoInB, management.subnetID]);
});

test('principals and ranges follow the spec, and a bad principal costs the cluster nothing', async () => {
  const friend = 'arn:aws:iam::210987654321:root';
  await patchAws('one', { additionalAllowedPrincipals: [friend, '*'] });
  await management.condition('one', service, 'False', '"*" is not the ARN');
  await management.condition('one', endpoint, 'True');
  expect(await principalsOf('one')).toEqual([role, friend]);

  const allow = (allowedCIDRBlocks) =>
    patchCluster('one', { spec: { networking: { apiServer: { allowedCIDRBlocks } } } });
  await allow(['192.0.2.0/24']);
  await eventually(async () =>
    expect(await rangesOf('one')).toEqual(['10.0.0.0/16 443', '192.0.2.0/24 443']),
  );
  await allow(['198.51.100.0/24']);
  await patchAws('one', { additionalAllowedPrincipals: null });
  await management.condition('one', service, 'True');
  expect(await principalsOf('one')).toEqual([role]);
  await eventually(async () =>
    expect(await rangesOf('one')).toEqual(['10.0.0.0/16 443', '198.51.100.0/24 443']),
  );
});

test('a restart changes nothing, and a connection stays in use while AWS cannot be asked', async () => {
  const { status } = await expectConnected('one');
  const start = management.moto.calls.length;
  meddle = (call, forward) =>
    /VpcEndpoint/.test(call.action) ? awsFailure(call, 'UnauthorizedOperation') : forward();
  await management.restartOperator();
  await management.condition('one', endpoint, 'Unknown', 'UnauthorizedOperation');
  await management.condition('one', 'InfrastructureReady', 'True');
  meddle = undefined;
  await management.condition('one', endpoint, 'True');
  expect((await expectConnected('one')).status.endpointID).toBe(status.endpointID);
  const actions = management.moto.calls.slice(start).map(({ action }) => action);
  expect(actions.filter((action) => /^(ec2|route53):(?!Describe|List)/.test(action))).toEqual([]);
});

test('a service that was made to ask for acceptance is put right', async () => {
  const [{ ServiceId }] = (await expectConnected('one')).services;
  await aws().ec2.send(
    new ec2.ModifyVpcEndpointServiceConfigurationCommand({ ServiceId, AcceptanceRequired: true }),
  );
  await management.restartOperator();
  expect((await expectConnected('one')).services).toMatchObject([{ ServiceId }]);
});

test('an endpoint or a service that was deleted in AWS is made again', async () => {
  const first = await expectConnected('one');
  await aws().ec2.send(new ec2.DeleteVpcEndpointsCommand({ VpcEndpointIds: [first.status.endpointID] }));
  meddle = (call, forward) =>
    call.action === 'ec2:CreateVpcEndpoint' ? awsFailure(call, 'VpcEndpointLimitExceeded') : forward();
  await management.restartOperator();
  await management.condition('one', 'InfrastructureReady', 'False', 'VpcEndpointLimitExceeded');
  meddle = undefined;
  const second = await expectConnected('one');
  expect(second.status.endpointServiceName).toBe(first.status.endpointServiceName);

  const ServiceIds = [second.services[0].ServiceId];
  await aws().ec2.send(new ec2.DeleteVpcEndpointServiceConfigurationsCommand({ ServiceIds }));
  await management.restartOperator();
  expect((await expectConnected('one')).host).not.toBe(second.host);
});

test("another cluster's load balancer is never offered, and a Secret's user is allowed in place of a role", async () => {
  const credentials = '[default]\naws_access_key_id = AKIATWO\naws_secret_access_key = key\n';
  await management.createSecret('two-creds', {}, { credentials });
  await createZone('two');
  await createCluster('two', { controlPlaneOperatorCreds: { name: 'two-creds' } });
  const { status } = await management.get(services, 'clusters-one', 'private-router');
  await assign('two', status.loadBalancer.ingress[0].hostname);
  await management.condition(
    'two',
    service,
    'False',
    'lacks the tag kubernetes.io/service-name=clusters-two/',
  );
  expect(await cloudOf('two')).toEqual(nothing);

  const user = 'arn:aws:iam::123456789012:user/two';
  meddle = async (call, forward) => {
    const reply = await forward();
    if (call.action !== 'sts:GetCallerIdentity' || call.caller !== 'AKIATWO') return reply;
    return { status: 200, body: reply.body.replace(/<Arn>.*<\/Arn>/, `<Arn>${user}</Arn>`) };
  };
  await assign('two', await createBalancer('two', 'two'));
  await expectConnected('two');
  expect(await principalsOf('two')).toEqual([user]);
});

test('a Service that is deleted gets its load balancer freed, and the next one is connected', async () => {
  const { client } = management;
  await client.patch(services, routerOf('one'), { metadata: { finalizers: ['example.com/load-balancer'] } });
  await client.delete(services, routerOf('one'));
  await management.gone(awsEndpointServices, 'clusters-one', 'private-router');
  expect(await cloudOf('one')).toEqual(nothing);
  await client.patch(services, routerOf('one'), { metadata: { finalizers: null } });
  await assign('one', await createBalancer('one-again', 'one'));
  const { services: offered } = await expectConnected('one');
  expect(offered[0].NetworkLoadBalancerArns).toEqual([expect.stringContaining('/one-again/')]);
});

test("deletion rejects others' connections, says what it waits for, and leaves the neighbour", async () => {
  const neighbour = await cloudOf('two');
  let rejected: string | undefined;
  let isDenied = true;
  meddle = (call, forward) => {
    const reply = (body) => ({ status: 200, body: `<Response>${body}</Response>` });
    if (call.action === 'ec2:DeleteVpcEndpoints' && isDenied)
      return awsFailure(call, 'UnauthorizedOperation');
    if (call.action === 'ec2:DeleteVpcEndpointServiceConfigurations' && !rejected)
      return reply(
        '<unsuccessful><item><error><code>ExistingVpcEndpointConnections</code></error></item></unsuccessful>',
      );
    if (call.action === 'ec2:DescribeVpcEndpointConnections')
      return reply(
        '<vpcEndpointConnectionSet><item><vpcEndpointId>vpce-1</vpcEndpointId></item></vpcEndpointConnectionSet>',
      );
    if (call.action !== 'ec2:RejectVpcEndpointConnections') return forward();
    rejected = call.params['VpcEndpointId.1'];
    return reply('');
  };
  await management.client.delete(hostedClusters, { namespace: 'clusters', name: 'one' });
  await management.condition('one', 'HostedClusterDestroyed', 'False', 'ec2:DeleteVpcEndpoints');
  // The management cluster's account does not wait for the tenant's.
  await eventually(async () => expect((await cloudOf('one')).services).toEqual([]));
  expect(rejected).toBe('vpce-1');
  isDenied = false;
  await management.gone(hostedClusters, 'clusters', 'one');
  expect(await cloudOf('one')).toEqual(nothing);
  expect(await cloudOf('two')).toEqual(neighbour);
}, 90_000);

test('a cluster that abandons its own account leaves nothing in that of the management cluster', async () => {
  meddle = (call, forward) => (call.caller === 'AKIATWO' ? awsFailure(call, 'AuthFailure', 401) : forward());
  await patchCluster('two', {
    metadata: { annotations: { 'hypershift.openshift.io/abandon-cloud-resources': 'true' } },
  });
  await management.client.delete(hostedClusters, { namespace: 'clusters', name: 'two' });
  await management.gone(hostedClusters, 'clusters', 'two');
  expect(await cloudOf('two')).toMatchObject({ services: [], endpoints: [{}] });
}, 90_000);

test('the policies of both ends allow every call that was made above, and no other action', () => {
  const { calls } = management.moto;
  const clusters = [...infraIDs].map(([name, infraID]) => ({ infraID, localZoneID: localZones.get(name) }));
  expectLeastPrivilege(calls, [role], policyFor('control-plane-operator', ...clusters));
  expectLeastPrivilege(calls, [motoCredentials.accessKeyId], policyOf(endpointServiceGrants('aws')));
});
