// The consumer's side, in the hosted cluster's VPC.
import * as ec2 from '@aws-sdk/client-ec2';
import type { AwsEndpointService } from '../../../api/aws-endpoint-service.ts';
import { dnsSubdomainProblem } from '../../../api/syntax.ts';
import type { Aws } from '../../../platforms/aws/aws.ts';
import { notFound, unless } from '../../../platforms/aws/errors.ts';
import { endpoints, endpointState } from '../../../platforms/aws/infra/resources.ts';
import {
  linkFilter,
  noteBroken,
  Pending,
  tagsFor,
  throwIfUnsuccessful,
  withToken,
  type Work,
} from './link.ts';

interface WantedEndpoint {
  VpcId: string;
  ServiceName: string;
  SubnetIds: string[];
  groupID: string;
}

function isGoing(endpoint: ec2.VpcEndpoint): boolean {
  return ['deleting', 'deleted'].includes(endpointState(endpoint));
}

async function endpointsOf(aws: Aws, link: AwsEndpointService): Promise<ec2.VpcEndpoint[]> {
  return (await endpoints.list(aws, [linkFilter(link)])).filter((each) => endpointState(each) !== 'deleted');
}

/** Returns its host name for the whole region. */
export async function ensureEndpoint(aws: Aws, work: Work, wanted: WantedEndpoint): Promise<string> {
  const { made } = work;
  const all = await endpointsOf(aws, work.link);
  const usable = all.filter(
    (each) =>
      each.VpcId === wanted.VpcId &&
      each.ServiceName === wanted.ServiceName &&
      !isGoing(each) &&
      !['rejected', 'failed', 'expired'].includes(endpointState(each)),
  );
  const endpoint = usable.find((each) => each.VpcEndpointId === made.endpointID) ?? usable[0];
  if (!endpoint || endpoint.VpcEndpointId !== made.endpointID) noteBroken(work);
  await deleteEndpoints(
    aws,
    all.filter((each) => each !== endpoint),
  );
  if (!endpoint) return createEndpoint(aws, work, wanted);

  made.endpointID = endpoint.VpcEndpointId;
  // It is pending again while its subnets change, and serves meanwhile.
  if (endpointState(endpoint) !== 'available')
    throw new Pending(`endpoint ${made.endpointID} is not available yet`);
  await keepPlace(aws, endpoint, wanted);
  const host = endpoint.DnsEntries?.[0]?.DnsName;
  if (!host || dnsSubdomainProblem(host))
    throw new Pending(`endpoint ${made.endpointID} has no DNS name yet`);
  return host;
}

async function createEndpoint(aws: Aws, work: Work, { groupID, ...place }: WantedEndpoint): Promise<never> {
  const request = withToken(work, work.made.endpointID, {
    ...place,
    VpcEndpointType: 'Interface' as const,
    SecurityGroupIds: [groupID],
    // The service has no name of its own. Ours are in the cluster's zone.
    PrivateDnsEnabled: false,
    TagSpecifications: tagsFor(work, 'vpc-endpoint'),
  });
  const creation = aws.ec2.send(new ec2.CreateVpcEndpointCommand(request));
  const reply = await unless(creation, 'InvalidServiceName');
  if (!reply) throw new Pending(`${place.ServiceName} is not visible to ${aws.access.identity} yet`);
  const endpoint = reply.VpcEndpoint ?? {};
  if (isGoing(endpoint)) work.made.endpointID = endpoint.VpcEndpointId;
  throw new Pending(`an endpoint is being made in ${place.VpcId}`);
}

/** Security groups that the user has added stay. */
async function keepPlace(aws: Aws, endpoint: ec2.VpcEndpoint, wanted: WantedEndpoint): Promise<void> {
  const { VpcEndpointId, SubnetIds = [], Groups = [] } = endpoint;
  const lists = {
    AddSubnetIds: wanted.SubnetIds.filter((id) => !SubnetIds.includes(id)),
    RemoveSubnetIds: SubnetIds.filter((id) => !wanted.SubnetIds.includes(id)),
    AddSecurityGroupIds: Groups.some(({ GroupId }) => GroupId === wanted.groupID) ? [] : [wanted.groupID],
  };
  const changes = Object.entries(lists).filter(([, ids]) => ids.length > 0);
  if (changes.length > 0)
    await aws.ec2.send(new ec2.ModifyVpcEndpointCommand({ VpcEndpointId, ...Object.fromEntries(changes) }));
}

async function deleteEndpoints(aws: Aws, unwanted: ec2.VpcEndpoint[]): Promise<void> {
  for (const { VpcEndpointId = '' } of unwanted.filter((each) => !isGoing(each))) {
    const deletion = new ec2.DeleteVpcEndpointsCommand({ VpcEndpointIds: [VpcEndpointId] });
    throwIfUnsuccessful(
      'ec2:DeleteVpcEndpoints',
      (await unless(aws.ec2.send(deletion), notFound))?.Unsuccessful,
    );
  }
}

/** Takes one step, and returns what is left. */
export async function removeEndpoints(aws: Aws, link: AwsEndpointService): Promise<string[]> {
  const all = await endpointsOf(aws, link);
  await deleteEndpoints(aws, all);
  return all.map(({ VpcEndpointId }) => `endpoint ${VpcEndpointId}`);
}
