// Reads what is there, and settles the range and the zones, before anything is made.
import { type AvailabilityZone, DescribeAvailabilityZonesCommand, type Vpc } from '@aws-sdk/client-ec2';
import type { Aws } from '../aws.ts';
import { defaultVpcCIDR, type InfraOptions, subnetRanges, type ZoneRanges } from './options.ts';
import { internetGateways, labelOf, owned, subnets, vpcs } from './resources.ts';

export interface Plan {
  /** From an earlier run. */
  vpc: Vpc | undefined;
  cidr: string;
  zones: ZoneRanges[];
}

export async function planInfra(aws: Aws, { infraID, zones = [], vpcCIDR }: InfraOptions): Promise<Plan> {
  const { AvailabilityZones = [] } = await aws.ec2.send(new DescribeAvailabilityZonesCommand({}));
  const vpc = await existingVpc(aws, infraID);
  const cidr = vpc?.CidrBlock ?? vpcCIDR ?? defaultVpcCIDR;
  if (vpc && vpcCIDR !== undefined && vpcCIDR !== cidr) {
    throw new Error(
      `${labelOf(vpcs, vpc)} exists with the range ${cidr}, not ${vpcCIDR}; keep that range, or destroy the infrastructure first`,
    );
  }
  const existing = (vpc ? await owned(aws, infraID, subnets) : [])
    .filter((subnet) => subnet.VpcId === vpc?.VpcId)
    .map(({ AvailabilityZone: zone = '', CidrBlock = '' }) => ({ zone, cidr: CidrBlock }))
    .toSorted((a, b) => a.cidr.localeCompare(b.cidr, 'en', { numeric: true }));
  const inUse = [...new Set(existing.map(({ zone }) => zone))];
  return {
    vpc,
    cidr,
    zones: subnetRanges(cidr, chooseZones(aws.region, AvailabilityZones, zones, inUse), existing),
  };
}

/** A run that came too soon after an interrupted one may have left a second, empty VPC. */
async function existingVpc(aws: Aws, infraID: string): Promise<Vpc | undefined> {
  const all = await owned(aws, infraID, vpcs);
  if (all.length < 2) return all[0];
  const attachments = (await owned(aws, infraID, internetGateways)).flatMap(
    ({ Attachments = [] }) => Attachments,
  );
  return all.find(({ VpcId }) => attachments.some((attachment) => attachment.VpcId === VpcId)) ?? all[0];
}

function chooseZones(
  region: string,
  offered: AvailabilityZone[],
  asked: string[],
  inUse: string[],
): string[] {
  const isOrdinary = ({ ZoneType = 'availability-zone' }: AvailabilityZone): boolean =>
    ZoneType === 'availability-zone';
  const usable = offered
    .filter((zone) => isOrdinary(zone) && zone.State === 'available')
    .flatMap(({ ZoneName }) => ZoneName ?? [])
    .toSorted();
  if (asked.length === 0 && inUse.length > 0) return inUse;
  if (usable.length === 0) throw new Error(`no availability zone of ${region} is available to this account`);
  const name = asked.find((zone) => !usable.includes(zone) && !inUse.includes(zone));
  if (name === undefined) return asked.length > 0 ? asked : usable.slice(0, 1);
  const zone = offered.find(({ ZoneName }) => ZoneName === name);
  const choose = `choose from ${usable.join(', ')}`;
  if (!zone) throw new Error(`${region} has no availability zone ${JSON.stringify(name)}; ${choose}`);
  if (isOrdinary(zone)) throw new Error(`availability zone ${name} is ${zone.State}; ${choose}`);
  throw new Error(`${name} is a ${zone.ZoneType}, not an availability zone; ${choose}`);
}
