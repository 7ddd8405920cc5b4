// Removes what a hosted cluster's own controllers made in AWS. Each function takes one step, without
// waiting, and describes what is still left.
import * as ec2 from '@aws-sdk/client-ec2';
import * as elb from '@aws-sdk/client-elastic-load-balancing';
import * as elbv2 from '@aws-sdk/client-elastic-load-balancing-v2';
import { allOf, type Aws } from './aws.ts';
import { isAwsError, notFound, unless } from './errors.ts';
import { type AwsTags, isOwned, ownedFilter } from './names.ts';

export type Progress = (line: string) => void;

/** The codes with which AWS refuses to delete what is in use or protected. */
const blocked = /^(DependencyViolation|OperationNotPermitted|IncorrectState)$|InUse/;

/** Empty if `deletion` succeeds or finds nothing to delete. Otherwise `what`, and why it stays. */
export async function leftAfter(
  what: string,
  deletion: Promise<unknown>,
  progress?: Progress,
): Promise<string[]> {
  try {
    const reply = await unless(deletion, notFound);
    // It may also be too new for AWS to know, and its removal by a later sweep must then count as news.
    progress?.(reply ? `Removed ${what}` : `Found no ${what}`);
    return [];
  } catch (error) {
    if (!isAwsError(error, blocked)) throw error;
    return [`${what} (${error.code})`];
  }
}

/** Load balancers, their target groups, and the security groups that the cloud controller made for them. */
export async function removeLoadBalancers(aws: Aws, infraID: string, progress?: Progress): Promise<string[]> {
  const left: string[] = [];
  const { classic, v2 } = await ownedLoadBalancers(aws, infraID);
  for (const { LoadBalancerName } of classic) {
    const deletion = aws.elb.send(new elb.DeleteLoadBalancerCommand({ LoadBalancerName }));
    left.push(...(await leftAfter(`load balancer ${LoadBalancerName}`, deletion, progress)));
  }
  for (const { LoadBalancerArn, LoadBalancerName } of v2) {
    const deletion = aws.elbv2.send(new elbv2.DeleteLoadBalancerCommand({ LoadBalancerArn }));
    left.push(...(await leftAfter(`load balancer ${LoadBalancerName}`, deletion, progress)));
  }
  for (const { TargetGroupArn, TargetGroupName } of await ownedTargetGroups(aws, infraID)) {
    const deletion = aws.elbv2.send(new elbv2.DeleteTargetGroupCommand({ TargetGroupArn }));
    left.push(...(await leftAfter(`target group ${TargetGroupName}`, deletion, progress)));
  }
  return [
    ...left,
    ...(await removeSecurityGroups(aws, infraID, (name) => isForLoadBalancer(name, infraID), progress)),
  ];
}

/** The cloud controller's names start with k8s-. Ours start with the infra ID, which may do so too. */
function isForLoadBalancer(groupName: string, infraID: string): boolean {
  if (/^k8s-elb-a[\da-f]{31}$/.test(groupName)) return true;
  return groupName.startsWith('k8s-') && !groupName.startsWith(`${infraID}-`);
}

/** The owned groups that `isChosen` picks by name, and the rules in any owned group that refer to them. */
export async function removeSecurityGroups(
  aws: Aws,
  infraID: string,
  isChosen: (name: string) => boolean,
  progress?: Progress,
): Promise<string[]> {
  const owned = await allOf(
    ec2.paginateDescribeSecurityGroups({ client: aws.ec2 }, { Filters: [ownedFilter(infraID)] }),
    (page) => page.SecurityGroups,
  );
  // A VPC's default group goes only with the VPC.
  const chosen = owned.filter(({ GroupName = '' }) => GroupName !== 'default' && isChosen(GroupName));
  for (const { GroupId, IpPermissions, IpPermissionsEgress } of owned) {
    const others = new Set(chosen.map((group) => group.GroupId).filter((id) => id !== GroupId));
    const ingress = { GroupId, IpPermissions: rulesNaming(others, IpPermissions) };
    if (ingress.IpPermissions.length > 0)
      await unless(aws.ec2.send(new ec2.RevokeSecurityGroupIngressCommand(ingress)), notFound);
    const egress = { GroupId, IpPermissions: rulesNaming(others, IpPermissionsEgress) };
    if (egress.IpPermissions.length > 0)
      await unless(aws.ec2.send(new ec2.RevokeSecurityGroupEgressCommand(egress)), notFound);
  }
  const left: string[] = [];
  for (const { GroupId, GroupName } of chosen) {
    const deletion = aws.ec2.send(new ec2.DeleteSecurityGroupCommand({ GroupId }));
    left.push(...(await leftAfter(`security group ${GroupName}`, deletion, progress)));
  }
  return left;
}

/** EC2 lists all the peers of a port range together, and the other peers must stay. */
function rulesNaming(groupIDs: Set<string | undefined>, rules: ec2.IpPermission[] = []): ec2.IpPermission[] {
  return rules.flatMap(({ IpProtocol, FromPort, ToPort, UserIdGroupPairs = [] }) =>
    UserIdGroupPairs.filter(({ GroupId }) => groupIDs.has(GroupId)).map(({ GroupId }) => ({
      IpProtocol,
      FromPort,
      ToPort,
      UserIdGroupPairs: [{ GroupId }],
    })),
  );
}

/** A volume that is attached stays until its instance lets go of it. */
export async function removeVolumes(aws: Aws, infraID: string, progress?: Progress): Promise<string[]> {
  const volumes = await allOf(
    ec2.paginateDescribeVolumes({ client: aws.ec2 }, { Filters: [ownedFilter(infraID)] }),
    (page) => page.Volumes,
  );
  const left: string[] = [];
  for (const { VolumeId, State, Attachments = [] } of volumes) {
    if (State === 'deleting' || State === 'deleted') continue;
    const what = `volume ${VolumeId}`;
    if (State === 'in-use')
      left.push(`${what} (attached to ${Attachments.map(({ InstanceId }) => InstanceId).join(', ')})`);
    else
      left.push(
        ...(await leftAfter(what, aws.ec2.send(new ec2.DeleteVolumeCommand({ VolumeId })), progress)),
      );
  }
  return left;
}

interface LoadBalancers {
  classic: elb.LoadBalancerDescription[];
  v2: elbv2.LoadBalancer[];
}

function ownedLoadBalancers(aws: Aws, infraID: string): Promise<LoadBalancers> {
  return loadBalancersTagged(aws, (tags) => isOwned(infraID, tags));
}

type TagTest = (tags: AwsTags) => boolean;

export async function loadBalancersTagged(aws: Aws, isWanted: TagTest): Promise<LoadBalancers> {
  const classic = await allOf(
    elb.paginateDescribeLoadBalancers({ client: aws.elb }, {}),
    (page) => page.LoadBalancerDescriptions,
  );
  const v2 = await allOf(
    elbv2.paginateDescribeLoadBalancers({ client: aws.elbv2 }, {}),
    (page) => page.LoadBalancers,
  );
  const classicTags: TagReader = async (LoadBalancerNames) => {
    const { TagDescriptions = [] } = await aws.elb.send(new elb.DescribeTagsCommand({ LoadBalancerNames }));
    return new Map(TagDescriptions.map(({ LoadBalancerName, Tags }) => [LoadBalancerName, Tags]));
  };
  return {
    classic: await keepTagged(isWanted, classic, (item) => item.LoadBalancerName, classicTags),
    v2: await keepTagged(isWanted, v2, (item) => item.LoadBalancerArn, v2Tags(aws)),
  };
}

async function ownedTargetGroups(aws: Aws, infraID: string): Promise<elbv2.TargetGroup[]> {
  const groups = await allOf(
    elbv2.paginateDescribeTargetGroups({ client: aws.elbv2 }, {}),
    (page) => page.TargetGroups,
  );
  return keepTagged(
    (tags) => isOwned(infraID, tags),
    groups,
    (item) => item.TargetGroupArn,
    v2Tags(aws),
  );
}

type TagReader = (ids: string[]) => Promise<Map<string | undefined, AwsTags>>;

function v2Tags(aws: Aws): TagReader {
  return async (ResourceArns) => {
    const { TagDescriptions = [] } = await aws.elbv2.send(new elbv2.DescribeTagsCommand({ ResourceArns }));
    return new Map(TagDescriptions.map(({ ResourceArn, Tags }) => [ResourceArn, Tags]));
  };
}

const maxPerDescribeTags = 20;

/** Load balancing has no filter by tag. */
async function keepTagged<Item>(
  isWanted: TagTest,
  items: Item[],
  idOf: (item: Item) => string | undefined,
  readTags: TagReader,
): Promise<Item[]> {
  async function wantedIn(batch: Item[]): Promise<Item[]> {
    const tags = await unless(readTags(batch.flatMap((item) => idOf(item) ?? [])), notFound);
    if (tags) return batch.filter((item) => isWanted(tags.get(idOf(item))));
    // One that was deleted since the listing fails the call for all.
    if (batch.length === 1) return [];
    const half = Math.ceil(batch.length / 2);
    return [...(await wantedIn(batch.slice(0, half))), ...(await wantedIn(batch.slice(half)))];
  }
  const wanted: Item[] = [];
  for (let start = 0; start < items.length; start += maxPerDescribeTags)
    wanted.push(...(await wantedIn(items.slice(start, start + maxPerDescribeTags))));
  return wanted;
}
