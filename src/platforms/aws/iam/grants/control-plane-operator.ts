import {
  actionsOf,
  ec2ARNs,
  type Grant,
  ifOwned,
  ifTaggedAsOwned,
  type Scope,
  tagAtCreation,
} from '../grant.ts';

export function controlPlaneOperatorGrants(scope: Scope): Grant[] {
  return [
    {
      sid: 'Read',
      why: 'Find the security groups of workers and endpoints, the endpoints, and their network',
      actions: actionsOf(
        'ec2',
        'DescribeSecurityGroups',
        'DescribeSubnets',
        'DescribeVpcEndpoints',
        'DescribeVpcs',
      ),
    },
    {
      sid: 'FindLocalZone',
      why: "Find the VPC's zone for hypershift.local",
      actions: ['route53:ListHostedZonesByVPC'],
    },
    {
      sid: 'Create',
      why: 'Make such groups and endpoints',
      actions: actionsOf('ec2', 'CreateSecurityGroup', 'CreateVpcEndpoint'),
      on: ec2ARNs(scope, 'security-group', 'vpc-endpoint'),
      when: ifTaggedAsOwned(scope),
    },
    {
      sid: 'UseNetwork',
      why: 'Put them in a VPC and its subnets',
      actions: actionsOf('ec2', 'CreateSecurityGroup', 'CreateVpcEndpoint', 'ModifyVpcEndpoint'),
      on: ec2ARNs(scope, 'subnet', 'vpc'),
    },
    tagAtCreation('TagAtCreation', ['CreateSecurityGroup', 'CreateVpcEndpoint']),
    {
      sid: 'Change',
      why: 'Change and remove them, and put an endpoint in such a group',
      actions: actionsOf(
        'ec2',
        'AuthorizeSecurityGroupIngress',
        'CreateVpcEndpoint',
        'DeleteSecurityGroup',
        'DeleteVpcEndpoints',
        'ModifyVpcEndpoint',
        'RevokeSecurityGroupIngress',
      ),
      on: ec2ARNs(scope, 'security-group', 'vpc-endpoint'),
      when: ifOwned(scope),
    },
  ];
}

export function localZoneGrants({ partition }: Scope, zoneID: string): Grant[] {
  return [
    {
      sid: 'WriteLocalZone',
      why: 'Point the hypershift.local names at the endpoint',
      actions: actionsOf('route53', 'ChangeResourceRecordSets', 'ListResourceRecordSets'),
      on: [`arn:${partition}:route53:::hostedzone/${zoneID.replace(/^\/?hostedzone\//, '')}`],
    },
  ];
}
