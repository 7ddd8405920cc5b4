// Which subnets of the cluster's VPC the endpoint is in.
import { type Filter, paginateDescribeSubnets, type Subnet } from '@aws-sdk/client-ec2';
import type { AwsPool } from '../../../api/spec/aws.ts';
import { allOf, type Aws } from '../../../platforms/aws/aws.ts';
import { unless } from '../../../platforms/aws/errors.ts';

export type SubnetReference = AwsPool['subnet'];

/** As many as an AWSEndpointService can name. No region has more zones. */
const maxSubnets = 10;

/** A reference that finds nothing is its pool's to report, and must not cut the other pools off. */
export async function findSubnets(aws: Aws, vpc: string, references: SubnetReference[]): Promise<Subnet[]> {
  const ids = [...new Set(references.flatMap(({ id }) => id || []))];
  const queries: Filter[][] = [
    ...(ids.length > 0 ? [[{ Name: 'subnet-id', Values: ids }]] : []),
    ...references.flatMap(({ id, filters = [] }) =>
      id || filters.length === 0 ? [] : [filters.map(({ name, values }) => ({ Name: name, Values: values }))],
    ),
  ];
  const found: Subnet[] = [];
  for (const Filters of new Map(queries.map((each) => [JSON.stringify(each), each])).values()) {
    const listing = allOf(paginateDescribeSubnets({ client: aws.ec2 }, { Filters }), (page) => page.Subnets);
    found.push(...((await unless(listing, /^Invalid(Filter|Parameter)/)) ?? []));
  }
  return found.filter(({ VpcId }) => VpcId === vpc);
}

/** One for each offered zone. One that is in use stays, since a move drops the connections through it. */
export function chooseSubnets(candidates: Subnet[], zoneIDs: string[], inUse: string[]): string[] {
  const chosen = [...new Set(zoneIDs)].flatMap((zone) => {
    const ids = candidates
      .flatMap(({ AvailabilityZoneId, SubnetId }) => (AvailabilityZoneId === zone && SubnetId) || [])
      .toSorted();
    return ids.find((id) => inUse.includes(id)) ?? ids.slice(0, 1);
  });
  return chosen.toSorted().slice(0, maxSubnets);
}
