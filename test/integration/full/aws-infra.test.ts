import * as ec2 from '@aws-sdk/client-ec2';
import { describe, expect, test } from 'vitest';
import { existingInfra } from '../../../src/platforms/aws/infra/create.ts';
import { infraOutput } from '../../../src/platforms/aws/infra/output.ts';
import { ownedTags } from '../../../src/platforms/aws/names.ts';
import { accountSnapshot, createPrivateZone } from '../../support/aws-account.ts';
import { awsFailure } from '../../support/aws-calls.ts';
import { atFirst, isMutation, lagging, paging, rewriting } from '../../support/aws-faults.ts';
import {
  defaultLayout,
  demo,
  layoutOf,
  skipMinutes,
  tagOf,
  useInfraAccount,
} from '../../support/aws-infra.ts';
import { addRecords, populate } from '../../support/aws-tenants.ts';
import { motoCredentials, wrongAccessKey } from '../../support/moto.ts';

const account = useInfraAccount();
const { create, destroy, snapshot, mutationsOf, intercept, lines } = account;
const layout = async () => layoutOf(await snapshot());
const [a, b, d] = ['ca-central-1a', 'ca-central-1b', 'ca-central-1d'];

/** moto leaves the address associated. */
async function deleteNatGateway() {
  const { natGateways, addresses } = await snapshot();
  await account.aws.ec2.send(new ec2.DeleteNatGatewayCommand({ NatGatewayId: natGateways[0].NatGatewayId }));
  await account.aws.ec2.send(
    new ec2.DisassociateAddressCommand({ AssociationId: addresses[0].AssociationId }),
  );
}

test.each([
  ['ca-central-1', 'ca-central-1.compute.internal'],
  ['us-east-1', 'ec2.internal'],
  ['cn-north-1', 'cn-north-1.compute.internal'],
])('in %s, create builds the network, and destroy leaves the account as it was', async (region, domain) => {
  await account.moveTo(region);
  const before = await accountSnapshot(account.aws);
  expect(await existingInfra(account.client(), demo.infraID)).toBe(false);

  const infra = await create();
  const built = await snapshot();
  expect(layoutOf(built)).toEqual(defaultLayout(region));
  // moto's listing of DHCP options is not one that the SDK can read.
  expect(account.moto.calls.find(({ action }) => action === 'ec2:CreateDhcpOptions').params).toMatchObject({
    'DhcpConfiguration.1.Key': 'domain-name',
    'DhcpConfiguration.1.Value.1': domain,
    'DhcpConfiguration.2.Value.1': 'AmazonProvidedDNS',
  });
  expect(infra).toEqual({
    region,
    zone: `${region}a`,
    infraID: 'demo-1',
    machineCIDR: '10.0.0.0/16',
    vpcID: built.vpcs.find((vpc) => tagOf(vpc) === 'demo-1-vpc').VpcId,
    zones: [
      {
        name: `${region}a`,
        subnetID: built.subnets.find((subnet) => tagOf(subnet)?.includes('private')).SubnetId,
      },
    ],
    Name: 'demo',
    baseDomain: 'example.com',
    baseDomainPrefix: '',
    publicZoneID: account.publicZoneID,
    privateZoneID: built.dnsZones.find(({ Name }) => Name === 'demo.example.com.').id,
    localZoneID: built.dnsZones.find(({ Name }) => Name === 'demo.hypershift.local.').id,
  });
  expect(infraOutput.parse(JSON.parse(JSON.stringify(infra)))).toEqual(infra);
  const attribute = new ec2.DescribeVpcAttributeCommand({
    VpcId: infra.vpcID,
    Attribute: 'enableDnsHostnames',
  });
  expect((await account.aws.ec2.send(attribute)).EnableDnsHostnames.Value).toBe(true);
  expect(await existingInfra(account.client(), demo.infraID)).toBe(true);
  expect(await mutationsOf(async () => expect(await create()).toEqual(infra))).toEqual([]);

  await populate(account.aws, infra);
  await destroy();
  expect(await accountSnapshot(account.aws)).toEqual(before);
  expect(await existingInfra(account.client(), demo.infraID)).toBe(false);
  expect(await mutationsOf(destroy)).toEqual([]);
  expect(lines.at(-1)).toBe(`Found nothing to remove for demo-1 in ${region}`);
});

describe('create', () => {
  test('takes a range, zones, one NAT gateway, a prefix and tags', async () => {
    const before = await snapshot();
    const tags = Object.fromEntries(Array.from({ length: 12 }, (_, index) => [`key-${index}`, 'v']));
    const options = {
      zones: [d, a],
      vpcCIDR: '192.168.16.0/20',
      singleNatGateway: true,
      baseDomainPrefix: 'none',
      tags,
    };
    const infra = await create({ ...options, baseDomain: 'Example.COM.' });
    expect(infra).toMatchObject({
      zone: d,
      zones: [{ name: d }, { name: a }],
      machineCIDR: options.vpcCIDR,
      baseDomain: 'example.com',
    });
    const built = await snapshot();
    expect(layoutOf(built)).toEqual(
      expect.arrayContaining([
        `demo-1-public-${d} ${d} 192.168.16.0/24 kubernetes.io/role/elb`,
        `demo-1-private-${a} ${a} 192.168.25.0/24 kubernetes.io/role/internal-elb`,
        `demo-1-private-${a} to demo-1-nat-${d} for demo-1-private-${a}`,
        'example.com example.com. demo-1-vpc',
      ]),
    );
    expect([built.natGateways.length, built.addresses.length]).toEqual([1, 1]);
    const tagged = Object.values(built).flatMap((items: object[]) =>
      items.filter((item) => tagOf(item, 'key-11')),
    );
    expect(tagged).toHaveLength(layoutOf(built).length);
    const zoneTags = account.moto.calls.filter(({ action }) => action === 'route53:ChangeTagsForResource');
    expect(zoneTags.map(({ body }) => body.split('<Tag>').length - 1)).toEqual([10, 4, 10, 4]);

    expect(await create({ ...options, zones: undefined, vpcCIDR: undefined })).toEqual(infra);
    await destroy();
    expect(await snapshot()).toEqual(before);
  });

  test('adds a zone and a tag to what exists, and moves no subnet', async () => {
    await create();
    await create({ zones: [b, a], tags: { team: 'blue' } });
    const built = await snapshot();
    expect(layoutOf(built)).toEqual(
      expect.arrayContaining([
        `demo-1-private-${a} ${a} 10.0.128.0/20 kubernetes.io/role/internal-elb`,
        `demo-1-private-${b} ${b} 10.0.144.0/20 kubernetes.io/role/internal-elb`,
        `demo-1-private-${b} to demo-1-nat-${b} for demo-1-private-${b}`,
        `demo-1-public to demo-1-igw for demo-1-public-${a} demo-1-public-${b}`,
        `demo-1-s3 com.amazonaws.ca-central-1.s3 demo-1-public demo-1-private-${a} demo-1-private-${b}`,
      ]),
    );
    expect(built.natGateways.map((gateway) => tagOf(gateway, 'team'))).toEqual(['blue', 'blue']);
    await expect(create({ vpcCIDR: '10.1.0.0/16' })).rejects.toThrow(
      /\(demo-1-vpc\) exists with the range 10.0.0.0\/16, not 10.1.0.0\/16/,
    );
  });

  test('says what is wrong before it makes anything', async () => {
    await createPrivateZone(account.aws, 'inner.test', (await snapshot()).vpcs[0].VpcId);
    const mutations = await mutationsOf(async () => {
      await expect(create({ baseDomain: 'ample.com' })).rejects.toThrow(
        'Route 53 has no public hosted zone for ample.com in the account of the file keys; create one, or choose another base domain',
      );
      await expect(create({ baseDomain: 'inner.test' })).rejects.toThrow('only a private one');
      await expect(create({ zones: [a, 'ca-central-1c'] })).rejects.toThrow(
        `ca-central-1 has no availability zone "ca-central-1c"; choose from ${a}, ${b}, ${d}`,
      );
      await expect(create({ vpcCIDR: '10.0.0.0/8' })).rejects.toThrow(
        'vpcCIDR: 10.0.0.0/8 is larger than a VPC can be',
      );
      const wrong = { credentials: { ...motoCredentials, accessKeyId: wrongAccessKey } };
      for (const run of [create, destroy])
        await expect(run({}, wrong)).rejects.toThrow('AWS does not accept the credentials of the file keys');
      await expect(destroy({ infraID: 'demo-*' })).rejects.toThrow('infraID: "demo-*" must consist of');
    });
    expect(mutations).toEqual([]);
  });

  test('passes over zones that are local or impaired', async () => {
    const zone = (name: string, type: string, state = 'available') =>
      `<item><zoneName>${name}</zoneName><zoneType>${type}</zoneType><zoneState>${state}</zoneState></item>`;
    const zones = [
      zone(d, 'availability-zone'),
      zone('ca-central-1-yto-1a', 'local-zone'),
      zone(a, 'availability-zone', 'impaired'),
      zone(b, 'availability-zone'),
    ];
    intercept(
      rewriting(
        'ec2:DescribeAvailabilityZones',
        () => `<R><availabilityZoneInfo>${zones.join('')}</availabilityZoneInfo></R>`,
      ),
    );
    await expect(create({ zones: ['ca-central-1-yto-1a'] })).rejects.toThrow(
      'is a local-zone, not an availability zone',
    );
    await expect(create({ zones: [a] })).rejects.toThrow(
      `availability zone ${a} is impaired; choose from ${b}, ${d}`,
    );
    expect((await create()).zone).toBe(b);
  });

  test('does not repeat a call that AWS refused', async () => {
    intercept((call, forward) =>
      call.action === 'ec2:CreateVpc' ? awsFailure(call, 'VpcLimitExceeded') : forward(),
    );
    const refused = () =>
      expect(create()).rejects.toThrow('ec2:CreateVpc as the file keys failed with VpcLimitExceeded');
    expect(await mutationsOf(refused)).toEqual(['ec2:CreateVpc']);
  });

  test('looks for what a failed call may have made, and then repeats it with the same token', async () => {
    const tokens: string[] = [];
    intercept((call, forward) => {
      if (tokens.length === 1) skipMinutes(0.1);
      if (call.action !== 'ec2:CreateNatGateway') return forward();
      return tokens.push(call.params.ClientToken) === 1 ? awsFailure(call, 'InternalError', 500) : forward();
    });
    await create();
    expect(tokens).toEqual([expect.any(String), tokens[0]]);
    expect(await layout()).toEqual(defaultLayout(account.region));
  });

  test('keeps to the VPC in use if a second one has the tag, and destroy removes both', async () => {
    const before = await snapshot();
    const { Vpc } = await account.aws.ec2.send(new ec2.CreateVpcCommand({ CidrBlock: '10.0.0.0/16' }));
    const infra = await create();
    await account.aws.ec2.send(
      new ec2.CreateTagsCommand({ Resources: [Vpc.VpcId], Tags: ownedTags(demo.infraID, 'demo-1-vpc') }),
    );
    expect(await create()).toEqual(infra);
    await destroy();
    expect(await snapshot()).toEqual(before);
  });

  test('waits for a NAT gateway, and replaces one that fails', async () => {
    let [made, listings] = [0, 0];
    const failure = '<state>failed</state><failureMessage>No internet gateway</failureMessage>';
    const states = rewriting('ec2:DescribeNatGateways', (body) =>
      body
        .replace('<state>deleted</state>', failure)
        .replace(/available/, (state) => (++listings < 3 ? 'pending' : state)),
    );
    intercept(async (call, forward) => {
      const answer = await states(call, forward);
      if (call.action === 'ec2:CreateNatGateway' && ++made === 1) await deleteNatGateway();
      return answer;
    });
    await create();
    expect(listings).toBe(3);
    expect(lines).toContainEqual(expect.stringMatching(/^NAT gateway nat-\w+ failed: No internet gateway$/));
    expect(await layout()).toEqual(defaultLayout(account.region));
  });

  test('gives up on NAT gateways that all fail, with the reason', async () => {
    const failure = '<state>failed</state><failureMessage>No free address</failureMessage>';
    const states = rewriting('ec2:DescribeNatGateways', (body) =>
      body.replaceAll('<state>deleted</state>', failure),
    );
    intercept(async (call, forward) => {
      const answer = await states(call, forward);
      if (call.action === 'ec2:CreateNatGateway') await deleteNatGateway();
      return answer;
    });
    await expect(create()).rejects.toThrow(`3 NAT gateways in ${a} failed, the last with: No free address`);
  });

  test('mends a detached internet gateway, and the route to a NAT gateway that was deleted', async () => {
    const { vpcID: VpcId } = await create();
    const [{ InternetGatewayId }] = (await snapshot()).internetGateways;
    await deleteNatGateway();
    await account.aws.ec2.send(new ec2.DetachInternetGatewayCommand({ InternetGatewayId, VpcId }));
    let listings = 0;
    intercept(
      rewriting('ec2:DescribeInternetGateways', (body) =>
        body.replace(/available/, (state) => (++listings < 3 ? 'attaching' : state)),
      ),
    );
    expect(await mutationsOf(create)).toEqual([
      'ec2:AttachInternetGateway',
      'ec2:CreateNatGateway',
      'ec2:ReplaceRoute',
    ]);
    expect(listings).toBe(3);
    expect(await layout()).toEqual(defaultLayout(account.region));
  });

  test("keeps a default route of the user's, unless it is a blackhole", async () => {
    await create();
    const toTransit = (body: string) =>
      body.replace(/<natGatewayId>.*?<\/natGatewayId>/, '<transitGatewayId>tgw-1</transitGatewayId>');
    intercept(rewriting('ec2:DescribeRouteTables', toTransit));
    expect(await mutationsOf(create)).toEqual([]);
    intercept(
      rewriting('ec2:DescribeRouteTables', (body) => toTransit(body).replaceAll('>active<', '>blackhole<')),
    );
    expect(await mutationsOf(create)).toEqual(['ec2:ReplaceRoute']);
  });
});

describe('create and destroy get through', () => {
  const throttling = () =>
    atFirst((call, forward) => {
      if (!isMutation(call)) return forward();
      return call.action.startsWith('ec2:')
        ? awsFailure(call, 'RequestLimitExceeded', 503)
        : awsFailure(call, 'Throttling');
    });

  test.each([
    ['throttling', throttling],
    ['listings in pages', paging],
    ['stale listings and IDs that are not yet known', lagging],
  ])('%s', async (_, fault) => {
    const before = await snapshot();
    const first = fault();
    intercept(first);
    const infra = await create();
    expect(await layout()).toEqual(defaultLayout(account.region));
    // With a stale listing it would make a second DHCP set, and moto never lets go of the one that is replaced.
    intercept(fault());
    expect(await create()).toEqual(infra);
    intercept(first);
    await populate(account.aws, infra);
    await destroy();
    expect(await snapshot()).toEqual(before);
  });

  test('more records than fit in a page or a change', async () => {
    const { privateZoneID } = await create();
    const names = Array.from({ length: 340 }, (_, index) => `host-${index}.demo.example.com`);
    for (const half of [names.slice(0, 170), names.slice(170)])
      await addRecords(account.aws, privateZoneID, half);
    await destroy();
    const changes = account.moto.calls.filter(({ action }) => action === 'route53:ChangeResourceRecordSets');
    expect(changes.map(({ body }) => body.split('<Value>').length - 1)).toEqual([999, 21]);
    expect((await snapshot()).dnsZones).toHaveLength(1);
  });
});
