// The security group that every worker is in.
import * as ec2 from '@aws-sdk/client-ec2';
import type { HostedCluster } from '../../../api/hosted-cluster.ts';
import { annotations, labels } from '../../../api/names.ts';
import { clusterOwner } from '../../../control-plane/ownership.ts';
import type { Aws } from '../../../platforms/aws/aws.ts';
import { securityGroups } from '../../../platforms/aws/infra/resources.ts';
import { leftAfter } from '../../../platforms/aws/leftovers.ts';
import { ownedTags, type Tags, tagsOf, workerGroupName } from '../../../platforms/aws/names.ts';
import type { Context } from '../../context.ts';
import { claim, claims } from './claims.ts';
import type { Subject } from './subject.ts';
import { missingRules } from './worker-rules.ts';

/** Two clusters can be given one infra ID, so that alone does not say whose a group is. */
function marksOf(cluster: HostedCluster): Tags {
  const owner = clusterOwner(cluster);
  return { [annotations.cluster]: owner.cluster, [labels.clusterID]: owner.clusterID };
}

function isOurs(cluster: HostedCluster, { Tags = [] }: ec2.SecurityGroup): boolean {
  return Object.entries(marksOf(cluster)).every(([key, value]) =>
    Tags.some(({ Key, Value }) => Key === key && Value === value),
  );
}

/** In every VPC. */
function groupsNamed(aws: Aws, name: string): Promise<ec2.SecurityGroup[]> {
  return securityGroups.list(aws, [{ Name: 'group-name', Values: [name] }]);
}

/** Returns its ID once it has every rule. A VPC allows a name once, so a lost reply cannot make a second. */
export async function ensureWorkerGroup(context: Context, subject: Subject): Promise<string> {
  const { access, cluster, controlPlane } = subject;
  const { infraID, networking, platform } = controlPlane.spec;
  const VpcId = platform.aws?.cloudProviderConfig?.vpc;
  if (!VpcId) throw new Error('spec.platform.aws.cloudProviderConfig.vpc is needed for the security group');
  const aws = access.as(context, controlPlane, 'control-plane-operator');
  const GroupName = workerGroupName(infraID);
  const group = (await groupsNamed(aws, GroupName)).find((each) => each.VpcId === VpcId);
  if (group && !isOurs(cluster, group))
    throw new Error(
      `${VpcId} has a security group ${GroupName} that is not marked as this cluster's. Remove it, or create the cluster with another infra ID`,
    );

  await claim(context, cluster, claims.workerGroup);
  const tags = ownedTags(infraID, GroupName, { ...tagsOf(platform.aws?.resourceTags), ...marksOf(cluster) });
  const create = new ec2.CreateSecurityGroupCommand({
    GroupName,
    VpcId,
    Description: 'Workers of a hosted cluster',
    TagSpecifications: [{ ResourceType: 'security-group', Tags: tags }],
  });
  const { GroupId } = group ?? (await aws.ec2.send(create));
  if (!GroupId) throw new Error('the reply of EC2 names no security group; check its endpoint');
  const ranges = (networking.machineNetwork ?? []).map(({ cidr }) => cidr);
  const IpPermissions = missingRules(GroupId, ranges, group?.IpPermissions);
  if (IpPermissions.length > 0)
    await aws.ec2.send(new ec2.AuthorizeSecurityGroupIngressCommand({ GroupId, IpPermissions }));
  return GroupId;
}

/** Describes what is still left. */
export async function removeWorkerGroup(
  context: Context,
  { access, cluster, controlPlane }: Subject,
): Promise<string[]> {
  const aws = access.as(context, controlPlane, 'control-plane-operator');
  const groups = await groupsNamed(aws, workerGroupName(controlPlane.spec.infraID));
  const ids = new Set(groups.filter((each) => isOurs(cluster, each)).map(({ GroupId }) => GroupId));
  // A group that is only seconds old may be missing from the list.
  const reported = controlPlane.status?.platform?.aws?.defaultWorkerSecurityGroupID;
  if (reported && !groups.some(({ GroupId }) => GroupId === reported)) ids.add(reported);
  const left: string[] = [];
  for (const GroupId of ids) {
    const deletion = aws.ec2.send(new ec2.DeleteSecurityGroupCommand({ GroupId }));
    left.push(...(await leftAfter(`security group ${GroupId}`, deletion)));
  }
  return left;
}
