// The names by which nodes find the endpoint.
import * as route53 from '@aws-sdk/client-route-53';
import { privateDomain, privateNameOf } from '../../../api/publishing.ts';
import type { Aws } from '../../../platforms/aws/aws.ts';
import { notFound, unless } from '../../../platforms/aws/errors.ts';
import { noteBroken, type Work } from './link.ts';

// Short, because the name of an endpoint that was replaced leads nowhere.
const TTL = 60;

function namesOf(cluster: string): string[] {
  return [privateNameOf(cluster, 'APIServer'), privateNameOf(cluster, '*')];
}

/** Route 53 ends a name with a dot, and writes an asterisk in octal. */
function plain(name = ''): string {
  return name.replace(/\.$/, '').replace(/^\\052/, '*');
}

/** By VPC, since clusters of one name in one account have a zone each. */
async function findZone(aws: Aws, VPCId: string, domain: string): Promise<string | undefined> {
  // The SDK's type lists the regions that existed when it was released.
  const request = { VPCId, VPCRegion: aws.region as route53.VPCRegion };
  let NextToken: string | undefined;
  do {
    const page = await aws.route53.send(new route53.ListHostedZonesByVPCCommand({ ...request, NextToken }));
    const zone = page.HostedZoneSummaries?.find(({ Name }) => plain(Name) === domain);
    if (zone) return zone.HostedZoneId?.replace('/hostedzone/', '');
    ({ NextToken } = page);
  } while (NextToken);
  return undefined;
}

async function recordsIn(
  aws: Aws,
  HostedZoneId: string,
  names: string[],
): Promise<route53.ResourceRecordSet[]> {
  const records: route53.ResourceRecordSet[] = [];
  for (let start = {}; ;) {
    const page = await aws.route53.send(
      new route53.ListResourceRecordSetsCommand({ HostedZoneId, ...start }),
    );
    records.push(...(page.ResourceRecordSets ?? []));
    if (!page.IsTruncated)
      return records.filter(({ Name, Type }) => Type === 'CNAME' && names.includes(plain(Name)));
    start = {
      StartRecordName: page.NextRecordName,
      StartRecordType: page.NextRecordType,
      StartRecordIdentifier: page.NextRecordIdentifier,
    };
  }
}

async function change(
  aws: Aws,
  HostedZoneId: string,
  Action: route53.ChangeAction,
  records: route53.ResourceRecordSet[],
): Promise<void> {
  if (records.length === 0) return;
  const Changes = records.map((ResourceRecordSet) => ({ Action, ResourceRecordSet }));
  await aws.route53.send(
    new route53.ChangeResourceRecordSetsCommand({ HostedZoneId, ChangeBatch: { Changes } }),
  );
}

export async function ensureRecords(aws: Aws, work: Work, vpc: string, host: string): Promise<void> {
  const { name: cluster } = work.controlPlane.metadata;
  const domain = `${cluster}.${privateDomain}`;
  const zone = await findZone(aws, vpc, domain);
  work.made.dnsZoneID = zone;
  if (!zone) {
    noteBroken(work);
    throw new Error(
      `Route 53 has no private zone ${domain} for ${vpc}. Create it, as "hypershift create infra aws --name ${cluster}" does`,
    );
  }
  const names = namesOf(cluster);
  const right = (await recordsIn(aws, zone, names))
    .filter(({ ResourceRecords }) => plain(ResourceRecords?.[0]?.Value) === host)
    .map(({ Name }) => plain(Name));
  const wrong = names.filter((name) => !right.includes(name));
  if (wrong.length > 0) noteBroken(work);
  const records = wrong.map((Name) => ({
    Name,
    Type: 'CNAME' as const,
    TTL,
    ResourceRecords: [{ Value: host }],
  }));
  await change(aws, zone, 'UPSERT', records);
  work.made.dnsNames = names;
}

/** The zone is looked up if it is not on record, as the operator may have stopped before it could write that. */
export async function removeRecords(
  aws: Aws,
  cluster: string,
  vpc: string,
  recorded?: string,
): Promise<void> {
  const zone = recorded ?? (await unless(findZone(aws, vpc, `${cluster}.${privateDomain}`), 'InvalidInput'));
  if (zone)
    await change(aws, zone, 'DELETE', (await unless(recordsIn(aws, zone, namesOf(cluster)), notFound)) ?? []);
}
