import type { Aws } from '../aws.ts';
import type { Progress } from '../leftovers.ts';
import { ensurePrivateZone, findPublicZone } from './dns-zones.ts';
import type { Build } from './ensure.ts';
import { ensureNatGateways, type NatPlace } from './nat-gateways.ts';
import { canonicalDomain, clusterDomain, type InfraOptions, infraProblems, localDomain } from './options.ts';
import type { Infra } from './output.ts';
import { planInfra } from './plan.ts';
import * as resources from './resources.ts';
import { ensureRouteTable, ensureSubnet } from './subnets.ts';
import { ensureInternetGateway, ensureS3Endpoint, ensureVpc } from './vpc.ts';

/** Makes what is missing, so it can be run again at any point. Where nothing is, it only reads. */
export async function createInfra(aws: Aws, options: InfraOptions, progress: Progress): Promise<Infra> {
  const problems = infraProblems(options);
  if (problems.length > 0)
    throw new Error(problems.map(({ path, message }) => `${path}: ${message}`).join('; '));
  const { infraID, name, tags = {} } = options;
  const baseDomain = canonicalDomain(options.baseDomain);
  const plan = await planInfra(aws, options);
  const publicZoneID = await findPublicZone(aws, baseDomain, progress);

  const build: Build = { aws, infraID, tags, progress };
  const VpcId = await ensureVpc(build, plan.cidr, plan.vpc);
  const GatewayId = await ensureInternetGateway(build, VpcId);
  const zones: (NatPlace & { privateSubnetID: string })[] = [];
  for (const ranges of plan.zones) {
    const publicSubnetID = await ensureSubnet(build, VpcId, ranges, 'public');
    const privateSubnetID = await ensureSubnet(build, VpcId, ranges, 'private');
    zones.push({ zone: ranges.zone, publicSubnetID, privateSubnetID });
  }
  const subnetIDs = zones.map(({ publicSubnetID }) => publicSubnetID);
  const tableIDs = [
    await ensureRouteTable(build, { suffix: 'public', VpcId, subnetIDs, target: { GatewayId } }),
  ];
  const natIDs = await ensureNatGateways(build, options.singleNatGateway ? zones.slice(0, 1) : zones);
  for (const [index, { zone, privateSubnetID }] of zones.entries()) {
    const target = { NatGatewayId: natIDs[index] ?? natIDs[0] ?? '' };
    tableIDs.push(
      await ensureRouteTable(build, {
        suffix: `private-${zone}`,
        VpcId,
        subnetIDs: [privateSubnetID],
        target,
      }),
    );
  }
  await ensureS3Endpoint(build, VpcId, tableIDs);
  const privateZoneID = await ensurePrivateZone(build, VpcId, clusterDomain(options));
  const localZoneID = await ensurePrivateZone(build, VpcId, localDomain(name));

  return {
    region: aws.region,
    zone: zones[0]?.zone ?? '',
    infraID,
    machineCIDR: plan.cidr,
    vpcID: VpcId,
    zones: zones.map(({ zone, privateSubnetID }) => ({ name: zone, subnetID: privateSubnetID })),
    Name: name,
    baseDomain,
    baseDomainPrefix: options.baseDomainPrefix ?? '',
    publicZoneID,
    privateZoneID,
    localZoneID,
  };
}

/** Only reads. Throws what `createInfra` would before it made anything. */
export async function checkInfra(aws: Aws, options: InfraOptions): Promise<void> {
  await planInfra(aws, options);
  await findPublicZone(aws, canonicalDomain(options.baseDomain), () => undefined);
}

/**
 * Whether the region holds something with this infra ID, which undoing a failed create would remove too.
 * That may be a cluster in a VPC of the user's, or volumes that were kept.
 */
export async function existingInfra(aws: Aws, infraID: string): Promise<boolean> {
  const { vpcs, securityGroups, instances, volumes } = resources;
  const kinds: resources.Kind<resources.Tagged>[] = [vpcs, securityGroups, instances, volumes];
  for (const kind of kinds) if ((await resources.owned(aws, infraID, kind)).length > 0) return true;
  return false;
}
