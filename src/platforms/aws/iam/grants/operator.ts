// The operator's own two credentials, which serve every cluster.
import { privateLinkTag } from '../../names.ts';
import { oidcPaths } from '../../oidc-issuer.ts';
import { actionsOf, ec2ARNs, type Grant, tagAtCreation } from '../grant.ts';

export function oidcDocumentARNs(partition: string, bucket: string): string[] {
  return Object.values(oidcPaths).map((path) => `arn:${partition}:s3:::${bucket}/*/${path}`);
}

export function oidcBucketGrants(partition: string, bucket: string): Grant[] {
  return [
    {
      sid: 'PublishDocuments',
      why: "Compare, publish and withdraw each cluster's two documents",
      actions: actionsOf('s3', 'DeleteObject', 'GetObject', 'PutObject'),
      on: oidcDocumentARNs(partition, bucket),
    },
    {
      sid: 'SeeWhatIsMissing',
      why: 'Without this, S3 reports a missing document as forbidden',
      actions: ['s3:ListBucket'],
      on: [`arn:${partition}:s3:::${bucket}`],
    },
  ];
}

export function endpointServiceGrants(partition: string): Grant[] {
  const on = ec2ARNs({ partition }, 'vpc-endpoint-service');
  return [
    {
      sid: 'Read',
      why: "Find a control plane's load balancer, its zones, and its endpoint service",
      actions: [
        ...actionsOf(
          'ec2',
          'DescribeAvailabilityZones',
          'DescribeVpcEndpointConnections',
          'DescribeVpcEndpointServiceConfigurations',
          'DescribeVpcEndpointServicePermissions',
        ),
        ...actionsOf('elasticloadbalancing', 'DescribeLoadBalancers', 'DescribeTags'),
      ],
    },
    {
      sid: 'Create',
      why: 'Make an endpoint service',
      actions: ['ec2:CreateVpcEndpointServiceConfiguration'],
      on,
      when: { StringLike: { [`aws:RequestTag/${privateLinkTag}`]: '*' } },
    },
    tagAtCreation('TagAtCreation', ['CreateVpcEndpointServiceConfiguration']),
    {
      sid: 'Change',
      why: 'Say who may connect to one that it made, and remove it',
      actions: actionsOf(
        'ec2',
        'DeleteVpcEndpointServiceConfigurations',
        'ModifyVpcEndpointServiceConfiguration',
        'ModifyVpcEndpointServicePermissions',
        'RejectVpcEndpointConnections',
      ),
      on,
      when: { StringLike: { [`aws:ResourceTag/${privateLinkTag}`]: '*' } },
    },
    {
      sid: 'RejectEndpoints',
      why: "Name other accounts' endpoints when it rejects their connections",
      actions: ['ec2:RejectVpcEndpointConnections'],
      on: ec2ARNs({ partition }, 'vpc-endpoint'),
    },
  ];
}
