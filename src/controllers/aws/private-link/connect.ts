// Makes a connection from end to end, and judges its two sides.
import type { AwsEndpointService } from '../../../api/aws-endpoint-service.ts';
import { no, unknown, type Verdict, yes } from '../../../api/conditions.ts';
import { messageOf } from '../../../kube/errors.ts';
import type { Aws } from '../../../platforms/aws/aws.ts';
import { privateLinkConditions } from '../../../platforms/aws/private-link.ts';
import { ensureEndpoint } from './endpoint.ts';
import { ensureService, type Offer } from './endpoint-service.ts';
import { Pending, type Work } from './link.ts';
import { allowPrincipals, ownPrincipal } from './principals.ts';
import { ensureRecords } from './records.ts';
import { ensureGroup } from './security-group.ts';
import { chooseSubnets, findSubnets, type SubnetReference } from './subnets.ts';

interface Sides {
  /** The operator, in the management cluster's account. */
  provider: Aws;
  /** The cluster's control-plane-operator role. */
  consumer: Aws;
  poolSubnets: SubnetReference[];
  /** Writes the choice to the AWSEndpointService. */
  recordSubnets: (ids: string[]) => Promise<AwsEndpointService>;
  /** Is given the endpoint's host name. */
  publish: (host: string) => Promise<void>;
}

export async function connect(work: Work, sides: Sides): Promise<void> {
  const { provider, consumer } = sides;
  const { aws } = work.controlPlane.spec.platform;
  const vpc = aws?.cloudProviderConfig?.vpc;
  if (!vpc) throw new Error('spec.platform.aws.cloudProviderConfig.vpc must name the VPC for the endpoint');
  if (aws.region !== provider.region) {
    throw new Error(
      `the cluster is in ${aws.region}, but this management cluster offers PrivateLink only in ${provider.region}`,
    );
  }
  const offer = await ensureService(provider, work);
  const own = await ownPrincipal(consumer, aws);
  work.refusals = await allowPrincipals(provider, offer.id, own, aws.additionalAllowedPrincipals);

  const SubnetIds = await subnetsFor(consumer, work, sides.poolSubnets, vpc, offer);
  work.link = await sides.recordSubnets(SubnetIds);
  const groupID = await ensureGroup(consumer, work, vpc);
  const host = await ensureEndpoint(consumer, work, {
    VpcId: vpc,
    ServiceName: offer.name,
    SubnetIds,
    groupID,
  });
  await ensureRecords(consumer, work, vpc, host);
  await sides.publish(host);
}

/** The conditions of the two sides. A failure to ask AWS says nothing against a connection that worked. */
export function judge(
  { made, refusals }: Pick<Work, 'made' | 'refusals'>,
  failure: Error | undefined,
): Verdict[] {
  const isPending = failure instanceof Pending;
  const verdictOn = (type: string): Verdict => {
    if (!failure || (isPending && made.dnsNames)) return yes(type, 'AWSSuccess');
    if (made.dnsNames)
      return unknown(type, 'AWSError', `It worked when last seen. Now: ${messageOf(failure)}`);
    return no(type, isPending ? 'Pending' : 'AWSError', messageOf(failure));
  };
  const { service, endpoint } = privateLinkConditions;
  const offered = refusals?.length
    ? no(service, 'AWSError', refusals.join('; '))
    : yes(service, 'AWSSuccess');
  return [refusals ? offered : verdictOn(service), verdictOn(endpoint)];
}

/** The pools' subnets, or failing those the cluster's own, or failing that what is in use. */
async function subnetsFor(
  aws: Aws,
  { controlPlane, link }: Work,
  poolSubnets: SubnetReference[],
  vpc: string,
  { zoneIDs }: Offer,
): Promise<string[]> {
  const inUse = link.spec.subnetIDs ?? [];
  const clusterSubnet = controlPlane.spec.platform.aws?.cloudProviderConfig?.subnet ?? {};
  for (const references of [poolSubnets, [clusterSubnet], inUse.map((id) => ({ id }))]) {
    const chosen = chooseSubnets(await findSubnets(aws, vpc, references), zoneIDs, inUse);
    if (chosen.length > 0) return chosen;
  }
  throw new Error(
    `neither a NodePool nor spec.platform.aws.cloudProviderConfig names a subnet of ${vpc} in a zone of the ` +
      `management cluster's load balancer. Use one of the zones with the IDs ${zoneIDs.join(', ')}`,
  );
}
