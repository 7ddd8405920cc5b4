// What an AWS account holds, for tests that it is left as it was. It shares no listing code with the product.
import * as ec2 from '@aws-sdk/client-ec2';
import * as elb from '@aws-sdk/client-elastic-load-balancing';
import * as elbv2 from '@aws-sdk/client-elastic-load-balancing-v2';
import * as iam from '@aws-sdk/client-iam';
import * as route53 from '@aws-sdk/client-route-53';
import * as s3 from '@aws-sdk/client-s3';
import type { Aws } from '../../src/platforms/aws/aws.ts';
import { notFound, unless } from '../../src/platforms/aws/errors.ts';

/** The resources of the client's region and of the global services. Compare two with `toEqual`. */
export async function accountSnapshot(aws: Aws) {
  return { ...(await infraSnapshot(aws)), ...(await iamSnapshot(aws)), buckets: await s3Snapshot(aws) };
}

/** EC2, load balancing and Route 53, without what has ended but is still listed. */
export async function infraSnapshot(aws: Aws) {
  const client = aws.ec2;
  const { Subnets: subnets } = await client.send(new ec2.DescribeSubnetsCommand());
  const { Reservations } = await client.send(new ec2.DescribeInstancesCommand());
  const { NatGateways } = await client.send(new ec2.DescribeNatGatewaysCommand());
  const { VpcEndpoints } = await client.send(new ec2.DescribeVpcEndpointsCommand());
  const { ServiceConfigurations } = await client.send(
    new ec2.DescribeVpcEndpointServiceConfigurationsCommand(),
  );
  return {
    vpcs: (await client.send(new ec2.DescribeVpcsCommand())).Vpcs,
    // moto does not give an address back to its subnet.
    subnets: subnets.map((subnet) => ({ ...subnet, AvailableIpAddressCount: undefined })),
    dhcpOptions: (await client.send(new ec2.DescribeDhcpOptionsCommand())).DhcpOptions,
    internetGateways: (await client.send(new ec2.DescribeInternetGatewaysCommand())).InternetGateways,
    routeTables: (await client.send(new ec2.DescribeRouteTablesCommand())).RouteTables,
    addresses: (await client.send(new ec2.DescribeAddressesCommand())).Addresses,
    natGateways: NatGateways.filter(({ State }) => State !== 'deleted'),
    endpoints: VpcEndpoints.filter(({ State }) => State.toLowerCase() !== 'deleted'),
    endpointServices: ServiceConfigurations,
    securityGroups: (await client.send(new ec2.DescribeSecurityGroupsCommand())).SecurityGroups,
    instances: Reservations.flatMap(({ Instances }) => Instances).filter(
      ({ State }) => State.Name !== 'terminated',
    ),
    volumes: (await client.send(new ec2.DescribeVolumesCommand())).Volumes,
    classicLoadBalancers: (await aws.elb.send(new elb.DescribeLoadBalancersCommand()))
      .LoadBalancerDescriptions,
    // moto's load balancers become active by being described.
    loadBalancers: (await aws.elbv2.send(new elbv2.DescribeLoadBalancersCommand())).LoadBalancers.map(
      (loadBalancer) => ({ ...loadBalancer, State: undefined }),
    ),
    targetGroups: (await aws.elbv2.send(new elbv2.DescribeTargetGroupsCommand())).TargetGroups,
    dnsZones: await dnsSnapshot(aws),
  };
}

async function dnsSnapshot({ route53: client }: Aws) {
  const { HostedZones } = await client.send(new route53.ListHostedZonesCommand());
  return Promise.all(
    HostedZones.map(async ({ Id, Name }) => {
      const id = Id.replace('/hostedzone/', '');
      const tags = await client.send(
        new route53.ListTagsForResourceCommand({ ResourceType: 'hostedzone', ResourceId: id }),
      );
      const records = await client.send(new route53.ListResourceRecordSetsCommand({ HostedZoneId: id }));
      const { VPCs = [] } = await client.send(new route53.GetHostedZoneCommand({ Id: id }));
      return { id, Name, VPCs, Tags: tags.ResourceTagSet.Tags, records: records.ResourceRecordSets };
    }),
  );
}

export async function iamSnapshot({ iam: client }: Aws) {
  const { Roles } = await client.send(new iam.ListRolesCommand());
  const roles = Roles.toSorted((a, b) => a.RoleName.localeCompare(b.RoleName)).map(
    async ({ RoleName, AssumeRolePolicyDocument }) => {
      const { PolicyNames } = await client.send(new iam.ListRolePoliciesCommand({ RoleName }));
      const inline = PolicyNames.map(async (PolicyName) => [
        PolicyName,
        (await client.send(new iam.GetRolePolicyCommand({ RoleName, PolicyName }))).PolicyDocument,
      ]);
      return {
        RoleName,
        AssumeRolePolicyDocument,
        policies: Object.fromEntries(await Promise.all(inline)),
        attached: (await client.send(new iam.ListAttachedRolePoliciesCommand({ RoleName }))).AttachedPolicies,
        Tags: (await client.send(new iam.ListRoleTagsCommand({ RoleName }))).Tags,
      };
    },
  );
  const { Users } = await client.send(new iam.ListUsersCommand());
  const users = Users.toSorted((a, b) => a.UserName.localeCompare(b.UserName)).map(async ({ UserName }) => ({
    UserName,
    policies: (await client.send(new iam.ListUserPoliciesCommand({ UserName }))).PolicyNames,
    keys: (await client.send(new iam.ListAccessKeysCommand({ UserName }))).AccessKeyMetadata,
  }));
  const { InstanceProfiles } = await client.send(new iam.ListInstanceProfilesCommand());
  return {
    roles: await Promise.all(roles),
    users: await Promise.all(users),
    instanceProfiles: InstanceProfiles.map(({ InstanceProfileName, Roles: held }) => ({
      InstanceProfileName,
      roles: held.map(({ RoleName }) => RoleName),
    })),
    managedPolicies: (await client.send(new iam.ListPoliciesCommand({ Scope: 'Local' }))).Policies,
    oidcProviders: (await client.send(new iam.ListOpenIDConnectProvidersCommand())).OpenIDConnectProviderList,
  };
}

async function s3Snapshot({ s3: client }: Aws) {
  const { Buckets = [] } = await client.send(new s3.ListBucketsCommand());
  return Promise.all(
    Buckets.map(async ({ Name: Bucket }) => {
      const { Contents = [] } = await client.send(new s3.ListObjectsV2Command({ Bucket }));
      const policy = await unless(client.send(new s3.GetBucketPolicyCommand({ Bucket })), notFound);
      return { Bucket, policy: policy?.Policy, objects: Contents.map(({ Key, ETag }) => ({ Key, ETag })) };
    }),
  );
}

/** The zone that `createInfra` needs to find. Returns its ID. */
export async function createPublicZone(aws: Aws, Name: string): Promise<string> {
  const command = new route53.CreateHostedZoneCommand({ Name, CallerReference: crypto.randomUUID() });
  return (await aws.route53.send(command)).HostedZone.Id.replace('/hostedzone/', '');
}

/** A zone that carries no cluster's mark. */
export async function createPrivateZone(aws: Aws, Name: string, VPCId: string): Promise<void> {
  const VPC = { VPCId, VPCRegion: aws.region as route53.VPCRegion };
  const HostedZoneConfig = { PrivateZone: true, Comment: 'Made by a test' };
  await aws.route53.send(
    new route53.CreateHostedZoneCommand({ Name, CallerReference: Name, HostedZoneConfig, VPC }),
  );
}
