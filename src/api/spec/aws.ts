import * as z from 'zod';
import {
  choice,
  flag,
  immutable,
  integer,
  list,
  object,
  optionalChoice,
  optionalReference,
  options,
  text,
  texts,
  withRules,
} from '../fields.ts';
import { httpsUrl } from '../formats.ts';

const resourceReference = options('An AWS resource, by ID or by filters.', {
  id: text('The ID of the resource.'),
  filters: list(
    'EC2 filters that select it.',
    z.object({ name: text('The name of the filter.'), values: texts('The values to match.') }),
  ),
});

export const resourceTags = list(
  'Tags for the AWS resources that are made.',
  z.object({
    key: text('The key of the tag.').min(1).max(128),
    value: text('Its value.').max(256),
    overridePolicy: optionalChoice('Whether a node pool may give the tag another value.', ['Allow', 'Deny']),
  }),
  25,
);

function credentialsFor(role: string): ReturnType<typeof optionalReference> {
  return optionalReference(`A Secret whose key credentials is an AWS credentials file, in place of ${role}.`);
}

export const awsCluster = object('Settings for type AWS.', {
  region: text('The region that the cluster is in.').min(1),
  endpointAccess: choice('Whether the control plane is reached over the internet, PrivateLink or both.', [
    'Public',
    'PublicAndPrivate',
    'Private',
  ]).default('Public'),
  multiArch: flag('Whether node pools may differ in architecture.').default(false),
  cloudProviderConfig: object('Where the cloud controller manager puts load balancers.', {
    vpc: text('The ID of the VPC.'),
    zone: text('The availability zone.').optional(),
    subnet: resourceReference.describe('The subnet.').optional(),
  }).optional(),
  rolesRef: options('The IAM role that each consumer assumes with a token of the cluster.', {
    ingressARN: text('The role for ingress DNS records and load balancers. Only add-ons use it.'),
    imageRegistryARN: text("The role for the image registry's bucket. Only add-ons use it."),
    storageARN: text('The role for EBS volumes. Only add-ons use it.'),
    networkARN: text('The role for network interfaces and their addresses. Only add-ons use it.'),
    kubeCloudControllerARN: text('The role of the cloud controller manager.'),
    nodePoolManagementARN: text('The role for EC2 instances.'),
    controlPlaneOperatorARN: text('The role for VPC endpoints, security groups and private DNS.'),
  }).optional(),
  kubeCloudControllerCreds: credentialsFor('kubeCloudControllerARN'),
  nodePoolManagementCreds: credentialsFor('nodePoolManagementARN'),
  controlPlaneOperatorCreds: credentialsFor('controlPlaneOperatorARN'),
  machineBackEnd: immutable(
    choice('What makes the instances: the operator, which is the default, or Cluster API.', [
      'Builtin',
      'ClusterAPI',
    ]),
  ).optional(),
  resourceTags: resourceTags.optional(),
  serviceEndpoints: list(
    'Endpoints to use in place of the default ones.',
    z.object({ name: text('The AWS service, such as ec2.'), url: httpsUrl('Its endpoint.') }),
    50,
  ).optional(),
  additionalAllowedPrincipals: texts('More ARNs that may connect to the endpoint service.', 25).optional(),
  terminationHandlerQueueURL: text('The SQS queue that receives spot interruption notices.').optional(),
  sharedVPC: object('Settings for a VPC that another account owns.', {
    localZoneID: text('The ID of the private zone for hypershift.local.'),
    rolesRef: object('Roles in the account that owns the VPC.', {
      ingressARN: text('The role for ingress DNS records.'),
      controlPlaneARN: text('The role for VPC endpoints and their DNS records.'),
    }),
  }).optional(),
});

const marketTypes = ['OnDemand', 'Spot', 'CapacityBlocks'] as const;

export const awsPool = object('Settings for type AWS.', {
  instanceType: text('The EC2 instance type, such as m5.large.').min(1),
  subnet: withRules(resourceReference.describe('The subnet that instances start in.'), {
    rule: "(has(self.id) && self.id != '') != (has(self.filters) && size(self.filters) > 0)",
    message: 'needs either id or filters, not both',
  }),
  instanceProfile: text('The IAM instance profile.').optional(),
  ami: text('The ID of the machine image. The default is Flatcar stable, pinned in status.').optional(),
  imageType: optionalChoice('The operating system of the image.', ['Linux', 'Windows']),
  securityGroups: list("Groups to join besides the cluster's own.", resourceReference).optional(),
  rootVolume: object('The boot volume.', {
    size: integer('Its size in GiB.', 8),
    type: text('The EBS volume type, such as gp3.'),
    iops: integer('The I/O operations per second to provision.', 0).optional(),
    encrypted: flag('Whether it is encrypted.').optional(),
    encryptionKey: text('The ID or ARN of the KMS key that encrypts it.').optional(),
  }).optional(),
  resourceTags: resourceTags.optional(),
  placement: options('The hardware and the market that instances come from.', {
    tenancy: optionalChoice('Whether hardware is shared with other accounts.', [
      'default',
      'dedicated',
      'host',
    ]),
    marketType: optionalChoice('How instances are bought.', marketTypes),
    spot: options('Settings for spot instances.', {
      maxPrice: text('The highest hourly price, in dollars.'),
    }),
    capacityReservation: options('Reserved capacity to draw on.', {
      id: text('The ID of the reservation.'),
      marketType: optionalChoice('How the reservation was bought.', marketTypes),
      preference: text('Whether reservations are used: Open, None or CapacityReservationsOnly.'),
    }),
  }).optional(),
});

export type AwsCluster = z.output<typeof awsCluster>;
export type AwsPool = z.output<typeof awsPool>;
