// Subnets and their route tables.
import * as ec2 from '@aws-sdk/client-ec2';
import { unless } from '../errors.ts';
import { onceVisible } from '../patience.ts';
import { type Build, ensure } from './ensure.ts';
import type { ZoneRanges } from './options.ts';
import { routeTables, subnets } from './resources.ts';

export async function ensureSubnet(
  build: Build,
  VpcId: string,
  ranges: ZoneRanges,
  side: 'public' | 'private',
): Promise<string> {
  const request = { VpcId, AvailabilityZone: ranges.zone, CidrBlock: ranges[side] };
  const { id } = await ensure(build, {
    kind: subnets,
    type: 'subnet',
    suffix: `${side}-${ranges.zone}`,
    // The cloud controller places load balancers by these.
    tags: { [`kubernetes.io/role/${side === 'public' ? 'elb' : 'internal-elb'}`]: '1' },
    pick: (all) => all.find((subnet) => subnet.VpcId === VpcId && subnet.CidrBlock === request.CidrBlock),
    make: async (client, TagSpecifications) =>
      (await client.send(new ec2.CreateSubnetCommand({ ...request, TagSpecifications }))).Subnet,
  });
  return id;
}

interface Routing {
  suffix: string;
  VpcId: string;
  subnetIDs: string[];
  /** Where the default route leads. */
  target: { GatewayId: string } | { NatGatewayId: string };
}

export async function ensureRouteTable(
  build: Build,
  { suffix, VpcId, subnetIDs, target }: Routing,
): Promise<string> {
  const { aws } = build;
  const table = await ensure(build, {
    kind: routeTables,
    type: 'route-table',
    suffix,
    pick(_, named) {
      const here = named.filter((candidate) => candidate.VpcId === VpcId);
      return here.find(({ Associations = [] }) => Associations.length > 0) ?? here[0];
    },
    make: async (client, TagSpecifications, ClientToken) =>
      (await client.send(new ec2.CreateRouteTableCommand({ VpcId, TagSpecifications, ClientToken })))
        .RouteTable,
  });
  await ensureDefaultRoute(build, table, target);
  for (const SubnetId of subnetIDs) {
    if (table.Associations?.some((association) => association.SubnetId === SubnetId)) continue;
    const association = { RouteTableId: table.id, SubnetId };
    await onceVisible(aws, () =>
      unless(aws.ec2.send(new ec2.AssociateRouteTableCommand(association)), 'Resource.AlreadyAssociated'),
    );
  }
  return table.id;
}

async function ensureDefaultRoute(
  { aws, progress }: Build,
  table: ec2.RouteTable & { id: string },
  target: Routing['target'],
): Promise<void> {
  const route = { RouteTableId: table.id, DestinationCidrBlock: '0.0.0.0/0', ...target };
  const current = table.Routes?.find((other) => other.DestinationCidrBlock === route.DestinationCidrBlock);
  if (!current) {
    const create = (): Promise<unknown> =>
      unless(aws.ec2.send(new ec2.CreateRouteCommand(route)), 'RouteAlreadyExists');
    // For a moment after its attachment, a gateway is said to "belong to a different network".
    await onceVisible(aws, create, 'InvalidParameterValue');
    return;
  }
  const [wanted, actual] =
    'GatewayId' in target
      ? [target.GatewayId, current.GatewayId]
      : [target.NatGatewayId, current.NatGatewayId];
  if (actual === wanted) return;
  if (actual === undefined && current.State !== 'blackhole') {
    progress(`Kept the default route of ${table.id}, which someone has pointed away from ${wanted}`);
    return;
  }
  await onceVisible(aws, () => aws.ec2.send(new ec2.ReplaceRouteCommand(route)));
  progress(`Pointed the default route of ${table.id} at ${wanted}`);
}
