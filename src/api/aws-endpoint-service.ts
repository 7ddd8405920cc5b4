import type * as z from 'zod';
import { type KubeObject, resource } from '../kube/resources.ts';
import { conditions } from './conditions.ts';
import { object, options, text, texts } from './fields.ts';
import { resourceTags } from './spec/aws.ts';
import { apiVersion } from './version.ts';

export const awsEndpointServiceSpec = object('The load balancer that is to be offered over PrivateLink.', {
  networkLoadBalancerName: text("The name of a network load balancer in the management cluster's VPC."),
  subnetIDs: texts("The subnets of the hosted cluster's VPC that the endpoint is in.", 10).optional(),
  resourceTags: resourceTags.optional(),
});

export const awsEndpointServiceStatus = options('What has been made in AWS.', {
  endpointServiceName: text("The endpoint service, in the management cluster's account."),
  endpointID: text("The endpoint, in the hosted cluster's VPC."),
  dnsNames: texts('The records that lead to the endpoint.'),
  dnsZoneID: text('The private zone that holds them.'),
  securityGroupID: text('The security group of the endpoint.'),
  conditions,
});

export interface AwsEndpointService extends KubeObject {
  spec: z.output<typeof awsEndpointServiceSpec>;
  status?: z.output<typeof awsEndpointServiceStatus>;
}

export const awsEndpointServices = resource<AwsEndpointService>(
  apiVersion,
  'AWSEndpointService',
  'awsendpointservices',
);
