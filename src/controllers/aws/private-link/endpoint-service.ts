// The provider's side, in the management cluster's account.
import * as ec2 from '@aws-sdk/client-ec2';
import type { AwsEndpointService } from '../../../api/aws-endpoint-service.ts';
import { allOf, type Aws } from '../../../platforms/aws/aws.ts';
import { isAwsError, notFound, unless } from '../../../platforms/aws/errors.ts';
import { endpointServices } from '../../../platforms/aws/infra/resources.ts';
import {
  belongsTo,
  linkFilter,
  noteBroken,
  Pending,
  tagsFor,
  throwIfUnsuccessful,
  withToken,
  type Work,
} from './link.ts';
import { loadBalancerARN } from './load-balancer.ts';

export interface Offer {
  id: string;
  name: string;
  /** Two accounts may have different names for one zone, but not different IDs. */
  zoneIDs: string[];
}

function isGoing({ ServiceState }: ec2.ServiceConfiguration): boolean {
  return ServiceState === 'Deleting' || ServiceState === 'Deleted';
}

async function servicesOf(aws: Aws, link: AwsEndpointService): Promise<ec2.ServiceConfiguration[]> {
  const found = await endpointServices.list(aws, [linkFilter(link)]);
  // A filter's value is a pattern, and these credentials reach every tenant's service.
  return found.filter(({ Tags, ServiceState }) => belongsTo(link, Tags) && ServiceState !== 'Deleted');
}

export async function ensureService(aws: Aws, work: Work): Promise<Offer> {
  const arn = await loadBalancerARN(aws, work.link);
  const service = (await servicesOf(aws, work.link)).find((each) => !isGoing(each));
  if (!service) return createService(aws, work, arn);
  const { ServiceId: id = '', ServiceName: name = '', ServiceState: state } = service;
  if (name !== work.made.endpointServiceName || state === 'Failed') noteBroken(work);
  work.made.endpointServiceName = name;
  if (state === 'Failed') await deleteService(aws, id);
  if (state !== 'Available') throw new Pending(`endpoint service ${id} is in the state ${state}`);

  const current = service.NetworkLoadBalancerArns ?? [];
  const others = current.filter((each) => each !== arn);
  if (!current.includes(arn) || others.length > 0 || service.AcceptanceRequired) {
    const change = {
      ServiceId: id,
      AcceptanceRequired: false,
      ...(!current.includes(arn) && { AddNetworkLoadBalancerArns: [arn] }),
      ...(others.length > 0 && { RemoveNetworkLoadBalancerArns: others }),
    };
    await aws.ec2.send(new ec2.ModifyVpcEndpointServiceConfigurationCommand(change));
    throw new Pending(`endpoint service ${id} is being changed`);
  }
  const zones = new ec2.DescribeAvailabilityZonesCommand({ ZoneNames: service.AvailabilityZones });
  const { AvailabilityZones = [] } = await aws.ec2.send(zones);
  return { id, name, zoneIDs: AvailabilityZones.flatMap(({ ZoneId }) => ZoneId ?? []) };
}

async function createService(aws: Aws, work: Work, arn: string): Promise<never> {
  noteBroken(work);
  const request = withToken(work, work.made.endpointServiceName, {
    NetworkLoadBalancerArns: [arn],
    // The list of principals decides who may connect.
    AcceptanceRequired: false,
    TagSpecifications: tagsFor(work, 'vpc-endpoint-service'),
  });
  const reply = await aws.ec2.send(new ec2.CreateVpcEndpointServiceConfigurationCommand(request));
  const service = reply.ServiceConfiguration ?? {};
  if (isGoing(service)) work.made.endpointServiceName = service.ServiceName;
  throw new Pending(`endpoint service ${service.ServiceId} is being made`);
}

/** Takes one step, and returns what is left. */
export async function removeServices(aws: Aws, link: AwsEndpointService): Promise<string[]> {
  for (const service of await servicesOf(aws, link))
    if (!isGoing(service)) await deleteService(aws, service.ServiceId ?? '');
  return (await servicesOf(aws, link)).map(({ ServiceId }) => `endpoint service ${ServiceId}`);
}

/** While it has connections it stays. They are rejected, so that no tenant can hold on to the load balancer. */
async function deleteService(aws: Aws, id: string): Promise<void> {
  try {
    const deletion = new ec2.DeleteVpcEndpointServiceConfigurationsCommand({ ServiceIds: [id] });
    const reply = await unless(aws.ec2.send(deletion), notFound);
    throwIfUnsuccessful('ec2:DeleteVpcEndpointServiceConfigurations', reply?.Unsuccessful);
  } catch (error) {
    if (!isAwsError(error, 'ExistingVpcEndpointConnections')) throw error;
    await rejectConnections(aws, id);
  }
}

async function rejectConnections(aws: Aws, ServiceId: string): Promise<void> {
  const Filters = [
    { Name: 'service-id', Values: [ServiceId] },
    { Name: 'vpc-endpoint-state', Values: ['available', 'pendingAcceptance'] },
  ];
  const VpcEndpointIds = await allOf(
    ec2.paginateDescribeVpcEndpointConnections({ client: aws.ec2 }, { Filters }),
    (page) => page.VpcEndpointConnections?.flatMap(({ VpcEndpointId }) => VpcEndpointId ?? []),
  );
  if (VpcEndpointIds.length === 0) return;
  const reply = await aws.ec2.send(
    new ec2.RejectVpcEndpointConnectionsCommand({ ServiceId, VpcEndpointIds }),
  );
  throwIfUnsuccessful('ec2:RejectVpcEndpointConnections', reply.Unsuccessful);
}
