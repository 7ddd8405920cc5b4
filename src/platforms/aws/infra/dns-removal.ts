import * as route53 from '@aws-sdk/client-route-53';
import type { Aws } from '../aws.ts';
import { isAwsError, notFound } from '../errors.ts';
import type { Progress } from '../leftovers.ts';
import { clusterTag } from '../names.ts';
import { type DnsZone, isOwnedZone, privateZones, vpcsOfZone } from './dns-zones.ts';
import { canonicalDomain } from './options.ts';

export interface ZoneSearch {
  infraID: string;
  vpcIDs: string[];
  /** A zone for one of these is the cluster's even without its tag, if it serves only the cluster's VPC. */
  domains: string[];
}

/** Route 53 is global, so the zones of the same infra ID in another region come apart, to be left alone. */
export async function zonesToRemove(
  aws: Aws,
  { infraID, vpcIDs, domains }: ZoneSearch,
): Promise<{ here: DnsZone[]; elsewhere: (DnsZone & { region: string })[] }> {
  const here: DnsZone[] = [];
  const elsewhere: (DnsZone & { region: string })[] = [];
  for (const zone of await privateZones(aws)) {
    const isOwned = isOwnedZone(infraID, zone);
    const isUnclaimed = !zone.tags.some(({ Key }) => Key?.startsWith(clusterTag('')));
    if (!isOwned && !(isUnclaimed && domains.includes(zone.domain))) continue;
    const vpcs = await vpcsOfZone(aws, zone);
    const [{ VPCRegion: region = aws.region } = {}] = vpcs;
    if (!isOwned) {
      if (vpcs.length > 0 && vpcs.every(({ VPCId = '' }) => vpcIDs.includes(VPCId))) here.push(zone);
    } else if (region === aws.region || vpcs.some(({ VPCRegion }) => VPCRegion === aws.region))
      here.push(zone);
    else elsewhere.push({ ...zone, region });
  }
  return { here, elsewhere };
}

/** Empty if the zone is gone. Otherwise the zone, and why it stays. */
export async function removeZone(aws: Aws, zone: DnsZone, progress: Progress): Promise<string[]> {
  const what = `private zone ${zone.id} (${zone.domain})`;
  try {
    for (const batch of changeBatches(await recordsOf(aws, zone))) {
      const Changes = batch.map((ResourceRecordSet) => ({ Action: 'DELETE' as const, ResourceRecordSet }));
      await aws.route53.send(
        new route53.ChangeResourceRecordSetsCommand({ HostedZoneId: zone.id, ChangeBatch: { Changes } }),
      );
    }
    await aws.route53.send(new route53.DeleteHostedZoneCommand({ Id: zone.id }));
    progress(`Removed ${what}`);
  } catch (error) {
    // The records changed after they were read, perhaps by our own call whose reply was lost.
    if (isAwsError(error, 'InvalidChangeBatch', 'HostedZoneNotEmpty', 'PriorRequestNotComplete'))
      return [`${what} (${error.code})`];
    if (!isAwsError(error, notFound)) throw error;
  }
  return [];
}

/** All but the two that go with the zone. Aliases come first, since they may name the others. */
async function recordsOf(aws: Aws, { id, domain }: DnsZone): Promise<route53.ResourceRecordSet[]> {
  const records: route53.ResourceRecordSet[] = [];
  let start: Partial<route53.ListResourceRecordSetsRequest> | undefined = {};
  while (start) {
    const page: route53.ListResourceRecordSetsResponse = await aws.route53.send(
      new route53.ListResourceRecordSetsCommand({ ...start, HostedZoneId: id }),
    );
    records.push(...(page.ResourceRecordSets ?? []));
    const { NextRecordName: StartRecordName, NextRecordType: StartRecordType, NextRecordIdentifier } = page;
    start = page.IsTruncated
      ? { StartRecordName, StartRecordType, StartRecordIdentifier: NextRecordIdentifier }
      : undefined;
  }
  return records
    .filter(({ Name = '', Type }) => !(canonicalDomain(Name) === domain && (Type === 'SOA' || Type === 'NS')))
    .toSorted((a, b) => Number(!a.AliasTarget) - Number(!b.AliasTarget));
}

const maxValues = 1000;
const maxCharacters = 32_000;

/** Within Route 53's limits on the values of one request. */
function changeBatches(records: route53.ResourceRecordSet[]): route53.ResourceRecordSet[][] {
  const batches: { records: route53.ResourceRecordSet[]; values: number; characters: number }[] = [];
  for (const record of records) {
    const texts = (record.ResourceRecords ?? []).map(({ Value }) => Value);
    const [values, characters] = [Math.max(texts.length, 1), texts.join('').length];
    const last = batches.at(-1);
    if (last && last.values + values <= maxValues && last.characters + characters <= maxCharacters) {
      last.records.push(record);
      last.values += values;
      last.characters += characters;
    } else batches.push({ records: [record], values, characters });
  }
  return batches.map((batch) => batch.records);
}
