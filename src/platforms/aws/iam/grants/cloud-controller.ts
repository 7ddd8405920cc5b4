import { clusterTag } from '../../names.ts';
import {
  actionsOf,
  ec2ARNs,
  type Grant,
  ifOwned,
  ifTaggedAsOwned,
  type Scope,
  serviceLinkedRole,
  tagAtCreation,
} from '../grant.ts';

const elb = 'elasticloadbalancing';

export function cloudControllerGrants(scope: Scope): Grant[] {
  return [...cleanUp(scope), ...cloudProvider(scope)];
}

/** The calls of leftovers.ts. The cloud controller manager relies on several of them too. */
function cleanUp(scope: Scope): Grant[] {
  return [
    {
      sid: 'FindLeftovers',
      why: "Find the cluster's load balancers, their groups and its volumes",
      actions: [
        ...actionsOf('ec2', 'DescribeSecurityGroups', 'DescribeVolumes'),
        ...actionsOf(elb, 'DescribeLoadBalancers', 'DescribeTags', 'DescribeTargetGroups'),
      ],
    },
    {
      sid: 'RemoveLeftovers',
      why: 'Remove them',
      actions: [
        ...actionsOf('ec2', 'DeleteSecurityGroup', 'DeleteVolume'),
        ...actionsOf('ec2', 'RevokeSecurityGroupEgress', 'RevokeSecurityGroupIngress'),
        ...actionsOf(elb, 'DeleteLoadBalancer', 'DeleteTargetGroup'),
      ],
      when: ifOwned(scope),
    },
  ];
}

/** The calls of kubernetes/cloud-provider-aws without its route and tagging controllers. */
function cloudProvider(scope: Scope): Grant[] {
  return [
    {
      sid: 'CloudProviderRead',
      why: 'Describe nodes, choose subnets, and read load balancers',
      actions: [
        ...actionsOf('ec2', 'DescribeAvailabilityZones', 'DescribeInstances', 'DescribeInstanceTopology'),
        ...actionsOf('ec2', 'DescribeRouteTables', 'DescribeSubnets'),
        // Load balancing makes these three as its caller.
        ...actionsOf('ec2', 'DescribeAccountAttributes', 'DescribeInternetGateways', 'DescribeVpcs'),
        ...actionsOf(elb, 'DescribeListeners', 'DescribeLoadBalancerAttributes'),
        ...actionsOf(elb, 'DescribeLoadBalancerPolicies', 'DescribeTargetGroupAttributes'),
        ...actionsOf(elb, 'DescribeTargetHealth'),
      ],
    },
    {
      sid: 'CloudProviderCreate',
      why: 'Make a load balancer for a Service',
      actions: ['ec2:CreateSecurityGroup', ...actionsOf(elb, 'CreateLoadBalancer', 'CreateTargetGroup')],
      when: ifTaggedAsOwned(scope),
    },
    {
      sid: 'CloudProviderUseVpc',
      why: 'Put its security group in a VPC',
      actions: ['ec2:CreateSecurityGroup'],
      on: ec2ARNs(scope, 'vpc'),
    },
    tagAtCreation('CloudProviderTagGroups', ['CreateSecurityGroup']),
    {
      sid: 'CloudProviderTagBalancers',
      why: 'The same, in load balancing',
      actions: [`${elb}:AddTags`],
      when: {
        StringEquals: {
          [`${elb}:CreateAction`]: ['CreateListener', 'CreateLoadBalancer', 'CreateTargetGroup'],
        },
      },
    },
    {
      sid: 'CloudProviderChange',
      why: 'Keep load balancers in step with Services and nodes',
      actions: [
        'ec2:CreateTags',
        ...actionsOf(
          elb,
          'AddTags',
          'ApplySecurityGroupsToLoadBalancer',
          'AttachLoadBalancerToSubnets',
          'ConfigureHealthCheck',
          'CreateListener',
          'CreateLoadBalancerListeners',
          'CreateLoadBalancerPolicy',
          'DeleteListener',
          'DeleteLoadBalancerListeners',
          'DeregisterInstancesFromLoadBalancer',
          'DeregisterTargets',
          'DetachLoadBalancerFromSubnets',
          'ModifyListener',
          'ModifyLoadBalancerAttributes',
          'ModifyTargetGroup',
          'ModifyTargetGroupAttributes',
          'RegisterInstancesWithLoadBalancer',
          'RegisterTargets',
          'SetLoadBalancerPoliciesForBackendServer',
          'SetLoadBalancerPoliciesOfListener',
          'SetSecurityGroups',
        ),
      ],
      when: ifOwned(scope),
    },
    {
      sid: 'CloudProviderOpenPorts',
      why: 'Let clients reach load balancers, and those the nodes',
      actions: actionsOf('ec2', 'AuthorizeSecurityGroupIngress', 'RevokeSecurityGroupIngress'),
      when: { StringEquals: { [`aws:ResourceTag/${clusterTag(scope.infraID)}`]: ['owned', 'shared'] } },
    },
    serviceLinkedRole(scope, 'CloudProviderServiceRole', elb),
  ];
}
