import * as ec2 from '@aws-sdk/client-ec2';
import * as route53 from '@aws-sdk/client-route-53';
import { describe, expect, test } from 'vitest';
import { existingInfra } from '../../../src/platforms/aws/infra/create.ts';
import { removeLoadBalancers, removeVolumes } from '../../../src/platforms/aws/leftovers.ts';
import { ownedTags } from '../../../src/platforms/aws/names.ts';
import { createPrivateZone } from '../../support/aws-account.ts';
import { awsFailure } from '../../support/aws-calls.ts';
import { atFirst, isMutation, rewriting } from '../../support/aws-faults.ts';
import { demo, layoutOf, skipMinutes, useInfraAccount } from '../../support/aws-infra.ts';
import { addRecords, populate } from '../../support/aws-tenants.ts';

const account = useInfraAccount();
const { create, destroy, snapshot, mutationsOf, intercept, lines } = account;
const layout = async () => layoutOf(await snapshot());
const a = 'ca-central-1a';

describe('destroy', () => {
  test('leaves neighbours with a longer ID, a shorter ID and the same domain, and what is shared', async () => {
    const neighbour = await create({ infraID: 'demo-10' });
    await populate(account.aws, neighbour);
    await populate(account.aws, neighbour, 'demo-1', 'shared');
    await populate(account.aws, await create({ infraID: 'demo' }));
    await addRecords(account.aws, account.publicZoneID, ['api.demo.example.com']);
    const before = await snapshot();
    const infra = await create();
    expect(infra.privateZoneID).not.toBe(neighbour.privateZoneID);
    await populate(account.aws, infra);
    await destroy(demo);
    expect(await snapshot()).toEqual(before);
  });

  test('in the wrong region leaves the DNS zones, and says where they belong', async () => {
    const { privateZoneID } = await create();
    expect(await mutationsOf(() => destroy(demo, { region: 'us-east-1' }))).toEqual([]);
    expect(lines).toContain(
      `Kept private zone ${privateZoneID} (demo.example.com), which is for a VPC in ca-central-1`,
    );
  });

  test('keeps volumes when asked, and a zone that was tagged as shared', async () => {
    const infra = await create();
    const { volumeID } = await populate(account.aws, infra);
    const AddTags = [{ Key: 'kubernetes.io/cluster/demo-1', Value: 'shared' }];
    await account.aws.route53.send(
      new route53.ChangeTagsForResourceCommand({
        ResourceType: 'hostedzone',
        ResourceId: infra.privateZoneID,
        AddTags,
      }),
    );
    await destroy({ ...demo, keepVolumes: true });
    const { volumes, dnsZones, vpcs } = await snapshot();
    expect(volumes.map(({ VolumeId }) => VolumeId)).toEqual([volumeID]);
    expect(dnsZones.map(({ id }) => id)).toEqual([account.publicZoneID, infra.privateZoneID]);
    expect(vpcs).toHaveLength(1);
    expect(await existingInfra(account.client(), demo.infraID)).toBe(true);
  });

  test("takes an untagged zone only if it has the cluster's domain and serves only its VPC", async () => {
    const { vpcID } = await create();
    await createPrivateZone(account.aws, 'old.example.com', vpcID);
    await createPrivateZone(account.aws, 'other.example.com', vpcID);
    await createPrivateZone(account.aws, 'old.hypershift.local', (await snapshot()).vpcs[0].VpcId);
    await destroy({ ...demo, name: 'old' });
    const names = (await snapshot()).dnsZones.map(({ Name }) => Name);
    expect(names).toEqual(['example.com.', 'other.example.com.', 'old.hypershift.local.']);
  });

  test("names another's resources in the VPC, and leaves them their network", async () => {
    const infra = await create();
    const before = await layout();
    await populate(account.aws, infra);
    const { instanceID, workerGroup } = await populate(account.aws, infra, 'guest');
    const { message } = await destroy().catch((error) => error);
    expect(message).toContain(
      `cannot remove VPC ${infra.vpcID}, which holds what demo-1 does not own: instance ${instanceID}, load balancer guest-owned`,
    );
    expect(message).toContain(`security group ${workerGroup}`);
    expect(await layout()).toEqual(before.filter((line) => !line.startsWith('demo-1-s3')));
    expect((await snapshot()).instances.map(({ InstanceId }) => InstanceId)).toEqual([instanceID]);

    await destroy({ infraID: 'guest' });
    await destroy();
    expect(await layout()).toEqual([]);
  });

  test("removes a cluster from a VPC of the user's, with its loose interfaces, and leaves the VPC", async () => {
    const infra = await create({ infraID: 'network' });
    const { workerGroup, balancerGroup } = await populate(account.aws, infra, demo.infraID);
    const IpPermissions = [{ IpProtocol: '-1', UserIdGroupPairs: [{ GroupId: balancerGroup }] }];
    await account.aws.ec2.send(
      new ec2.AuthorizeSecurityGroupEgressCommand({ GroupId: workerGroup, IpPermissions }),
    );
    const TagSpecifications = [
      { ResourceType: 'network-interface' as const, Tags: ownedTags(demo.infraID, 'loose') },
    ];
    await account.aws.ec2.send(
      new ec2.CreateNetworkInterfaceCommand({ SubnetId: infra.zones[0].subnetID, TagSpecifications }),
    );
    expect(await existingInfra(account.client(), demo.infraID)).toBe(true);
    const mutations = await mutationsOf(() => destroy(demo));
    expect(mutations).toEqual(
      expect.arrayContaining(['ec2:DeleteNetworkInterface', 'ec2:RevokeSecurityGroupEgress']),
    );
    expect(await existingInfra(account.client(), demo.infraID)).toBe(false);
    expect(await mutationsOf(() => create({ infraID: 'network' }))).toEqual([]);
  });

  test('comes back for what was too new to be deleted', async () => {
    const before = await snapshot();
    const TagSpecifications = [{ ResourceType: 'vpc' as const, Tags: ownedTags(demo.infraID, 'new') }];
    await account.aws.ec2.send(new ec2.CreateVpcCommand({ CidrBlock: '10.0.0.0/16', TagSpecifications }));
    intercept(
      atFirst((call, forward) => (isMutation(call) ? awsFailure(call, 'InvalidVpcID.NotFound') : forward())),
    );
    await destroy();
    expect(await snapshot()).toEqual(before);
  });

  test('stops if something replaces what it removes', async () => {
    const TagSpecifications = [{ ResourceType: 'volume' as const, Tags: ownedTags(demo.infraID, 'again') }];
    intercept(async (call, forward) => {
      if (call.action === 'ec2:DescribeVolumes')
        await account.aws.ec2.send(
          new ec2.CreateVolumeCommand({ AvailabilityZone: a, Size: 1, TagSpecifications }),
        );
      return forward();
    });
    await expect(destroy()).rejects.toThrow(
      'something keeps making resources for demo-1; delete its hosted cluster',
    );
  });

  test('gives up on a subnet that stays in use, and names what is in it', async () => {
    const SubnetId = (await create()).zones[0].subnetID;
    const { NetworkInterface } = await account.aws.ec2.send(
      new ec2.CreateNetworkInterfaceCommand({ SubnetId, Description: 'RDSNetworkInterface' }),
    );
    intercept((call, forward) => {
      if (call.action !== 'ec2:DeleteSubnet' || call.params.SubnetId !== SubnetId) return forward();
      skipMinutes(3);
      return awsFailure(call, 'DependencyViolation');
    });
    const { message } = await destroy().catch((error) => error);
    expect(message).toContain(
      `cannot remove subnet ${SubnetId} (demo-1-private-${a}) (DependencyViolation) within 10 minutes`,
    );
    expect(message).toContain(
      `network interface ${NetworkInterface.NetworkInterfaceId} of "RDSNetworkInterface"`,
    );
  });

  test('waits for instances, NAT gateways and addresses before it removes what they use', async () => {
    await populate(account.aws, await create());
    const events: string[] = [];
    const slowly = (action: string, end: string, meanwhile: string) =>
      rewriting(action, (body) => {
        if (!body.includes(end) || events.filter((event) => event === meanwhile).length === 3) return body;
        events.push(meanwhile);
        return body.replace(end, `>${meanwhile}<`);
      });
    const instances = slowly('ec2:DescribeInstances', '>terminated<', 'shutting-down');
    const gateways = slowly('ec2:DescribeNatGateways', '>deleted<', 'deleting');
    intercept((call, forward) => {
      const name = call.action.split(':')[1];
      const isEarly = name === 'ReleaseAddress' && !events.includes(name);
      if (isMutation(call)) events.push(name);
      return isEarly ? awsFailure(call, 'AuthFailure') : instances(call, async () => gateways(call, forward));
    });
    await destroy();
    const order = [
      'TerminateInstances',
      'shutting-down',
      'DeleteVpcEndpointServiceConfigurations',
      'DeleteLoadBalancer',
      'DeleteTargetGroup',
      'DeleteNatGateway',
      'deleting',
      'ReleaseAddress',
      'DetachInternetGateway',
      'DeleteSubnet',
      'DeleteVpc',
      'DeleteVolume',
    ];
    expect(
      events.filter((event) => order.includes(event)).filter((event, index, all) => event !== all[index - 1]),
    ).toEqual(order);
    expect(lines).toContainEqual(expect.stringMatching(/^Waiting for NAT gateway nat-/));
    expect(await layout()).toEqual([]);
  });
});

describe("a deleted cluster's leftovers", () => {
  test('are its load balancers, with their groups and the rules that name them, and no more', async () => {
    const infra = await create();
    await populate(account.aws, infra, 'demo-10');
    const before = await snapshot();
    const { workerGroup, balancerGroup } = await populate(account.aws, infra);
    expect(await removeLoadBalancers(account.client(), demo.infraID)).toEqual([]);
    const { classicLoadBalancers, loadBalancers, targetGroups, securityGroups } = await snapshot();
    expect(before).toMatchObject({ classicLoadBalancers, loadBalancers, targetGroups });
    expect([classicLoadBalancers, loadBalancers, targetGroups].map(({ length }) => length)).toEqual([
      1, 1, 1,
    ]);
    expect(securityGroups.map(({ GroupId }) => GroupId)).not.toContain(balancerGroup);
    const { IpPermissions } = securityGroups.find(({ GroupId }) => GroupId === workerGroup);
    expect(IpPermissions.flatMap((rule) => rule.UserIdGroupPairs.map(({ GroupId }) => GroupId))).toEqual([
      workerGroup,
    ]);
  });

  test('are found though another load balancer vanishes meanwhile, and are named while they stay', async () => {
    const infra = await create();
    await populate(account.aws, infra, 'vanishing');
    const { instanceID: InstanceId, volumeID: VolumeId } = await populate(account.aws, infra);
    intercept((call, forward) => {
      if (call.body.includes('vanishing')) return awsFailure(call, 'LoadBalancerNotFound');
      return call.action.endsWith(':DeleteTargetGroup') ? awsFailure(call, 'ResourceInUse') : forward();
    });
    expect(await removeLoadBalancers(account.client(), demo.infraID)).toEqual([
      'target group demo-1-owned (ResourceInUse)',
    ]);
    expect((await snapshot()).loadBalancers.map(({ LoadBalancerName }) => LoadBalancerName)).toEqual([
      'vanishing-owned',
    ]);
    await account.aws.ec2.send(new ec2.AttachVolumeCommand({ InstanceId, VolumeId, Device: '/dev/sdf' }));
    expect(await removeVolumes(account.client(), demo.infraID)).toEqual([
      `volume ${VolumeId} (attached to ${InstanceId})`,
    ]);
  });
});
