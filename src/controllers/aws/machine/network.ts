// The subnet and the security groups that a pool names, by ID or by filters.
import { type Filter, paginateDescribeSecurityGroups, paginateDescribeSubnets } from '@aws-sdk/client-ec2';
import type { AwsPool } from '../../../api/spec/aws.ts';
import { allOf, type Aws } from '../../../platforms/aws/aws.ts';
import { Obstacle } from './failures.ts';

type Reference = AwsPool['subnet'];

function query({ id, filters = [] }: Reference, idFilter: string, vpc: string): { Filters: Filter[] } {
  const own = id ? [{ name: idFilter, values: [id] }] : filters;
  const all = own.some(({ name }) => name === 'vpc-id') ? own : [...own, { name: 'vpc-id', values: [vpc] }];
  return { Filters: all.map(({ name, values }) => ({ Name: name, Values: values })) };
}

function unmatched(path: string, { id }: Reference, what: string, vpc: string): Obstacle {
  const cause = id ? `has no ${what} ${id}` : `has no ${what} that matches the filters`;
  return new Obstacle('InvalidConfiguration', `spec.platform.aws.${path}: the cluster's VPC ${vpc} ${cause}`);
}

/** Of several, the one with the most free addresses. */
export async function findSubnet({ ec2 }: Aws, vpc: string, reference: Reference): Promise<string> {
  const pages = paginateDescribeSubnets({ client: ec2 }, query(reference, 'subnet-id', vpc));
  const [best] = (await allOf(pages, (page) => page.Subnets))
    .filter(({ VpcId }) => VpcId === vpc)
    .toSorted((a, b) => (b.AvailableIpAddressCount ?? 0) - (a.AvailableIpAddressCount ?? 0));
  if (!best?.SubnetId) throw unmatched('subnet', reference, 'subnet', vpc);
  return best.SubnetId;
}

/** Never the VPC's default group, which admits all that was ever launched there without a group. */
export async function findGroups({ ec2 }: Aws, vpc: string, references: Reference[] = []): Promise<string[]> {
  const found: string[] = [];
  for (const [index, reference] of references.entries()) {
    const pages = paginateDescribeSecurityGroups({ client: ec2 }, query(reference, 'group-id', vpc));
    const groups = (await allOf(pages, (page) => page.SecurityGroups)).filter(({ VpcId }) => VpcId === vpc);
    const usable = groups.filter(({ GroupName }) => GroupName !== 'default');
    const what = groups.length > 0 ? 'security group, other than its default one,' : 'security group';
    if (usable.length === 0) throw unmatched(`securityGroups[${index}]`, reference, what, vpc);
    found.push(...usable.flatMap(({ GroupId }) => GroupId ?? []));
  }
  return found;
}
