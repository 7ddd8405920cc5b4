import {
  actionsOf,
  ec2ARNs,
  type Grant,
  ifOwned,
  ifTaggedAsOwned,
  type Scope,
  serviceLinkedRole,
  tagAtCreation,
  volumeEncryption,
} from '../grant.ts';

export function nodePoolGrants(scope: Scope, workerRoleARN: string): Grant[] {
  return [
    {
      sid: 'Read',
      why: "Find instances, and resolve a pool's image, subnet and groups",
      actions: actionsOf(
        'ec2',
        'DescribeImages',
        'DescribeInstances',
        'DescribeSecurityGroups',
        'DescribeSubnets',
      ),
    },
    {
      sid: 'Launch',
      why: 'Launch instances',
      actions: ['ec2:RunInstances'],
      on: ec2ARNs(scope, 'instance', 'network-interface', 'volume'),
      when: ifTaggedAsOwned(scope),
    },
    {
      sid: 'LaunchWith',
      why: 'Use what a pool names',
      actions: ['ec2:RunInstances'],
      on: ec2ARNs(
        scope,
        'capacity-reservation',
        'image',
        'security-group',
        'snapshot',
        'spot-instances-request',
        'subnet',
      ),
    },
    tagAtCreation('TagAtLaunch', ['RunInstances']),
    {
      sid: 'PassWorkerRole',
      why: "Give instances this cluster's worker profile",
      actions: ['iam:PassRole'],
      on: [workerRoleARN],
      // The service's name has another suffix in some partitions.
      when: { StringLike: { 'iam:PassedToService': 'ec2.*' } },
    },
    {
      sid: 'Terminate',
      why: 'End instances',
      actions: ['ec2:TerminateInstances'],
      on: ec2ARNs(scope, 'instance'),
      when: ifOwned(scope),
    },
    serviceLinkedRole(scope, 'SpotServiceRole', 'spot'),
    ...volumeEncryption(scope, 'EncryptRootVolume'),
  ];
}

/** What else the AWSMachine and AWSMachineTemplate controllers call, for an externally managed AWSCluster. */
export function clusterApiGrants(scope: Scope): Grant[] {
  return [
    {
      sid: 'ClusterApiRead',
      why: "Read an instance type's architecture and capacity, and an instance's interfaces",
      actions: actionsOf(
        'ec2',
        'DescribeInstanceTypes',
        'DescribeNetworkInterfaceAttribute',
        'DescribeNetworkInterfaces',
      ),
    },
    {
      sid: 'ClusterApiChange',
      why: 'Keep the tags, groups and metadata options of instances as the template has them',
      actions: actionsOf(
        'ec2',
        'CreateTags',
        'DeleteTags',
        'ModifyInstanceMetadataOptions',
        'ModifyNetworkInterfaceAttribute',
      ),
      on: ec2ARNs(scope, 'instance', 'network-interface', 'volume'),
      when: ifOwned(scope),
    },
    {
      sid: 'ClusterApiUseGroups',
      why: "Put such an interface in a pool's security groups",
      actions: ['ec2:ModifyNetworkInterfaceAttribute'],
      on: ec2ARNs(scope, 'security-group'),
    },
  ];
}
