// Takes a connection down.
import type { AwsEndpointService } from '../../../api/aws-endpoint-service.ts';
import type { HostedControlPlane } from '../../../api/hosted-control-plane.ts';
import type { Aws } from '../../../platforms/aws/aws.ts';
import { failureOf } from '../../verdicts.ts';
import { removeEndpoints } from './endpoint.ts';
import { removeServices } from './endpoint-service.ts';
import { Pending } from './link.ts';
import { removeRecords } from './records.ts';
import { removeGroups } from './security-group.ts';

interface Sides {
  provider: () => Promise<Aws>;
  /** Undefined once the control plane is gone, and the cluster's credentials with it. */
  consumer: { aws: () => Aws; controlPlane: HostedControlPlane } | undefined;
}

/** Takes one step, and throws unless all is gone. Neither side's failure holds the other up. */
export async function disconnect(link: AwsEndpointService, { provider, consumer }: Sides): Promise<void> {
  const left: string[] = [];
  const step = (remove: () => Promise<string[]>): Promise<Error | undefined> =>
    failureOf(remove().then((more) => left.push(...more)));
  const failures = [
    consumer && (await step(async () => removeConsumerSide(consumer.aws(), consumer.controlPlane, link))),
    await step(async () => removeServices(await provider(), link)),
  ];
  const failure = failures.find((each) => each !== undefined);
  if (failure) throw failure;
  if (left.length > 0) throw new Pending(`removing ${left.join(', ')}`);
}

async function removeConsumerSide(
  aws: Aws,
  { metadata, spec }: HostedControlPlane,
  link: AwsEndpointService,
): Promise<string[]> {
  const endpoints = await removeEndpoints(aws, link);
  if (endpoints.length > 0) return endpoints;
  const vpc = spec.platform.aws?.cloudProviderConfig?.vpc;
  if (vpc) await removeRecords(aws, metadata.name, vpc, link.status?.dnsZoneID);
  return removeGroups(aws, link);
}
