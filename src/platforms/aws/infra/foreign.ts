// Names what does not carry the infra ID and stands in the way of what does.
import type { Filter } from '@aws-sdk/client-ec2';
import type { Aws } from '../aws.ts';
import { loadBalancersTagged } from '../leftovers.ts';
import { isOwned } from '../names.ts';
import * as resources from './resources.ts';

export async function ownedVpcIDs(aws: Aws, infraID: string): Promise<string[]> {
  return (await resources.owned(aws, infraID, resources.vpcs)).flatMap(({ VpcId }) => VpcId ?? []);
}

/** What keeps these VPCs from being deleted however long one waits. */
export async function tenantsOf(aws: Aws, infraID: string, vpcIDs: string[]): Promise<string[]> {
  if (vpcIDs.length === 0) return [];
  async function foreign<T extends resources.Tagged>(
    kind: resources.Kind<T>,
    stays: (item: T) => boolean = () => true,
    filter = 'vpc-id',
  ): Promise<string[]> {
    return (await kind.list(aws, [{ Name: filter, Values: vpcIDs }]))
      .filter((item) => !isOwned(infraID, item.Tags) && !kind.isGone?.(item) && stays(item))
      .map((item) => resources.labelOf(kind, item));
  }
  const { classic, v2 } = await loadBalancersTagged(aws, (tags) => !isOwned(infraID, tags));
  const loadBalancers = [
    ...classic.filter(({ VPCId = '' }) => vpcIDs.includes(VPCId)),
    ...v2.filter(({ VpcId = '' }) => vpcIDs.includes(VpcId)),
  ];
  return [
    ...(await foreign(resources.instances, ({ State }) => State?.Name !== 'shutting-down')),
    ...loadBalancers.map(({ LoadBalancerName }) => `load balancer ${LoadBalancerName}`),
    ...(await foreign(resources.endpoints, (endpoint) => resources.endpointState(endpoint) !== 'deleting')),
    ...(await foreign(resources.natGateways, ({ State }) => State !== 'deleting')),
    ...(await foreign(resources.internetGateways, undefined, 'attachment.vpc-id')),
    ...(await foreign(resources.subnets)),
    ...(await foreign(resources.routeTables, (table) => !resources.isMainTable(table))),
    ...(await foreign(resources.securityGroups, ({ GroupName }) => GroupName !== 'default')),
  ];
}

/**
 * What may explain a wait that did not end: every service that uses a VPC has interfaces in it.
 * These are no reason to stop sooner, since those of a deleted load balancer linger for minutes.
 */
export async function suspects(aws: Aws, infraID: string): Promise<string[]> {
  const { networkInterfaces, securityGroups, labelOf } = resources;
  const groupIDs = (await resources.owned(aws, infraID, securityGroups)).flatMap(
    ({ GroupId }) => GroupId ?? [],
  );
  const matching = async <T extends resources.Tagged>(
    kind: resources.Kind<T>,
    filter: Filter,
  ): Promise<T[]> => (filter.Values?.length ? kind.list(aws, [filter]) : []);
  const interfaces = [
    ...(await matching(networkInterfaces, { Name: 'vpc-id', Values: await ownedVpcIDs(aws, infraID) })),
    ...(await matching(networkInterfaces, { Name: 'group-id', Values: groupIDs })),
  ].map((item) => {
    const user = item.Attachment?.InstanceId ?? (item.Description && JSON.stringify(item.Description));
    return `${labelOf(networkInterfaces, item)}${user ? ` of ${user}` : ''}`;
  });
  const referrers = (await matching(securityGroups, { Name: 'ip-permission.group-id', Values: groupIDs }))
    .filter(({ Tags }) => !isOwned(infraID, Tags))
    .map((group) => `a rule of ${labelOf(securityGroups, group)}`);
  return [...referrers, ...new Set(interfaces)];
}
