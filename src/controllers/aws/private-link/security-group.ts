// The endpoint's security group.
import * as ec2 from '@aws-sdk/client-ec2';
import { canonicalCIDR, familyOf } from '../../../api/addresses.ts';
import type { AwsEndpointService } from '../../../api/aws-endpoint-service.ts';
import { endpointAccessOf } from '../../../api/publishing.ts';
import { allowedSources, routerPort } from '../../../control-plane/publishing.ts';
import type { Aws } from '../../../platforms/aws/aws.ts';
import { unless } from '../../../platforms/aws/errors.ts';
import { securityGroups } from '../../../platforms/aws/infra/resources.ts';
import { leftAfter } from '../../../platforms/aws/leftovers.ts';
import { belongsTo, linkFilter, Pending, resourceName, tagsFor, type Work } from './link.ts';

/** Marks our rules, so that those which the user adds stay. */
const Description = 'HyperShift private link';
const https = { IpProtocol: 'tcp', FromPort: routerPort, ToPort: routerPort };

/** Returns its ID. */
export async function ensureGroup(aws: Aws, work: Work, VpcId: string): Promise<string> {
  const GroupName = resourceName(work);
  const [group] = await securityGroups.list(aws, [
    { Name: 'vpc-id', Values: [VpcId] },
    { Name: 'group-name', Values: [GroupName] },
  ]);
  if (!group?.GroupId) {
    const request = { VpcId, GroupName, Description, TagSpecifications: tagsFor(work, 'security-group') };
    // A VPC has one group of a name, so a second try makes no second one.
    await unless(aws.ec2.send(new ec2.CreateSecurityGroupCommand(request)), 'InvalidGroup.Duplicate');
    throw new Pending(`security group ${GroupName} is being made`);
  }
  if (!belongsTo(work.link, group.Tags))
    throw new Error(
      `${VpcId} has a security group ${GroupName} that was not made for this cluster. Delete it`,
    );
  work.made.securityGroupID = group.GroupId;
  await keepRules(aws, group, await sourcesOf(aws, work, VpcId));
  return group.GroupId;
}

/** The load balancer does not see who connects through an endpoint, so a private cluster's ranges apply here. */
async function sourcesOf(aws: Aws, { controlPlane: { spec } }: Work, vpc: string): Promise<string[]> {
  const machines = ipv4(spec.networking.machineNetwork?.map(({ cidr }) => cidr));
  const nodes = machines.length > 0 ? machines : await rangesOf(aws, vpc);
  return [...new Set([...nodes, ...ipv4(endpointAccessOf(spec) === 'Private' ? allowedSources(spec) : [])])];
}

function ipv4(cidrs: string[] = []): string[] {
  return cidrs.map(canonicalCIDR).filter((cidr) => familyOf(cidr) === 'IPv4');
}

async function rangesOf(aws: Aws, vpc: string): Promise<string[]> {
  const { Vpcs = [] } = await aws.ec2.send(new ec2.DescribeVpcsCommand({ VpcIds: [vpc] }));
  return Vpcs.flatMap(({ CidrBlockAssociationSet = [] }) => CidrBlockAssociationSet).flatMap(
    ({ CidrBlock, CidrBlockState }) => (CidrBlockState?.State === 'associated' && CidrBlock) || [],
  );
}

async function keepRules(
  aws: Aws,
  { GroupId, IpPermissions = [] }: ec2.SecurityGroup,
  wanted: string[],
): Promise<void> {
  const open = IpPermissions.filter(
    (rule) => rule.IpProtocol === 'tcp' && rule.FromPort === routerPort && rule.ToPort === routerPort,
  ).flatMap(({ IpRanges = [] }) => IpRanges);
  const missing = wanted.filter((cidr) => !open.some(({ CidrIp }) => CidrIp === cidr));
  const stale = open.filter(
    (range) => range.Description === Description && !wanted.includes(range.CidrIp ?? ''),
  );
  if (missing.length > 0) {
    const IpRanges = missing.map((CidrIp) => ({ CidrIp, Description }));
    const request = { GroupId, IpPermissions: [{ ...https, IpRanges }] };
    await aws.ec2.send(new ec2.AuthorizeSecurityGroupIngressCommand(request));
  }
  if (stale.length > 0) {
    const request = { GroupId, IpPermissions: [{ ...https, IpRanges: stale }] };
    await aws.ec2.send(new ec2.RevokeSecurityGroupIngressCommand(request));
  }
}

/** Takes one step, and returns what is left. An endpoint's network interfaces hold the group for a while after it. */
export async function removeGroups(aws: Aws, link: AwsEndpointService): Promise<string[]> {
  const left: string[] = [];
  for (const { GroupId } of await securityGroups.list(aws, [linkFilter(link)])) {
    const deletion = aws.ec2.send(new ec2.DeleteSecurityGroupCommand({ GroupId }));
    left.push(...(await leftAfter(`security group ${GroupId}`, deletion)));
  }
  return left;
}
