// Route 53 cannot tag a zone as it makes it, so the caller reference, which it keeps, names the owner too.
import { randomBytes } from 'node:crypto';
import * as route53 from '@aws-sdk/client-route-53';
import { allOf, type Aws } from '../aws.ts';
import { notFound, unless } from '../errors.ts';
import type { Progress } from '../leftovers.ts';
import { clusterTag, missingTags, ownedTags } from '../names.ts';
import { onceVisible } from '../patience.ts';
import { type Build, findOrMake } from './ensure.ts';
import { canonicalDomain } from './options.ts';

export interface DnsZone {
  id: string;
  domain: string;
  isPrivate: boolean;
  callerReference: string;
}

export interface PrivateZone extends DnsZone {
  tags: route53.Tag[];
}

function zoneOf({
  Id = '',
  Name = '',
  Config,
  CallerReference = '',
}: Partial<route53.HostedZone> = {}): DnsZone {
  return {
    id: Id.replace('/hostedzone/', ''),
    domain: canonicalDomain(Name),
    isPrivate: Config?.PrivateZone ?? false,
    callerReference: CallerReference,
  };
}

function listZones(aws: Aws): Promise<DnsZone[]> {
  return allOf(route53.paginateListHostedZones({ client: aws.route53 }, {}), (page) =>
    page.HostedZones?.map(zoneOf),
  );
}

export async function findPublicZone(aws: Aws, domain: string, progress: Progress): Promise<string> {
  const named = (await listZones(aws)).filter((zone) => zone.domain === domain);
  const [zone, ...others] = named.filter(({ isPrivate }) => !isPrivate);
  if (!zone) {
    const hint = named.length > 0 ? ', only a private one' : '';
    throw new Error(
      `Route 53 has no public hosted zone for ${domain} in the account of ${aws.access.identity}${hint}; create one, or choose another base domain`,
    );
  }
  if (others.length > 0)
    progress(`Route 53 has ${others.length + 1} public zones for ${domain}; using ${zone.id}`);
  return zone.id;
}

const maxPerTagsCall = 10;

function inTens<T>(items: T[]): T[][] {
  const count = Math.ceil(items.length / maxPerTagsCall);
  return Array.from({ length: count }, (_, index) =>
    items.slice(index * maxPerTagsCall, (index + 1) * maxPerTagsCall),
  );
}

/** The account's private zones, or those for one domain. */
export async function privateZones(aws: Aws, domain?: string): Promise<PrivateZone[]> {
  async function withTags(batch: DnsZone[]): Promise<PrivateZone[]> {
    const request = { ResourceType: 'hostedzone', ResourceIds: batch.map(({ id }) => id) } as const;
    const reply = await unless(aws.route53.send(new route53.ListTagsForResourcesCommand(request)), notFound);
    const tagsOf = (id: string): route53.Tag[] =>
      reply?.ResourceTagSets?.find((set) => set.ResourceId === id)?.Tags ?? [];
    if (reply) return batch.map((zone) => ({ ...zone, tags: tagsOf(zone.id) }));
    // One that was deleted since the listing fails the call for all.
    const rest: PrivateZone[] = [];
    if (batch.length > 1) for (const zone of batch) rest.push(...(await withTags([zone])));
    return rest;
  }
  const listed = (await listZones(aws)).filter(
    (zone) => zone.isPrivate && zone.domain === (domain ?? zone.domain),
  );
  const zones: PrivateZone[] = [];
  for (const batch of inTens(listed)) zones.push(...(await withTags(batch)));
  return zones;
}

function referencePrefix(infraID: string): string {
  return `hypershift/${infraID}/`;
}

/** The tag has the last word, so that a zone can be kept by tagging it `shared`. */
export function isOwnedZone(infraID: string, { tags, callerReference }: PrivateZone): boolean {
  const tag = tags.find(({ Key }) => Key === clusterTag(infraID));
  return tag ? tag.Value === 'owned' : callerReference.startsWith(referencePrefix(infraID));
}

/** None if the zone is gone. */
export async function vpcsOfZone(aws: Aws, { id }: DnsZone): Promise<route53.VPC[]> {
  return (await unless(aws.route53.send(new route53.GetHostedZoneCommand({ Id: id })), notFound))?.VPCs ?? [];
}

export async function ensurePrivateZone(build: Build, vpcID: string, domain: string): Promise<string> {
  const { aws, infraID, progress } = build;
  const request = {
    Name: domain,
    // Route 53 refuses a reference that it has seen, even if that zone has been deleted.
    CallerReference: referencePrefix(infraID) + randomBytes(12).toString('hex'),
    HostedZoneConfig: { PrivateZone: true, Comment: `Made by HyperShift for ${infraID}` },
    // The SDK's type lists the regions that existed when it was released.
    VPC: { VPCId: vpcID, VPCRegion: aws.region as route53.VPCRegion },
  };
  let verb = 'Found';
  const zone = await findOrMake<PrivateZone>(
    aws,
    async () => {
      for (const candidate of await privateZones(aws, domain)) {
        if (!isOwnedZone(infraID, candidate)) continue;
        if ((await vpcsOfZone(aws, candidate)).some(({ VPCId }) => VPCId === vpcID)) return candidate;
      }
      return undefined;
    },
    async (once) => {
      verb = 'Created';
      const reply = await once.route53.send(new route53.CreateHostedZoneCommand(request));
      return { ...zoneOf(reply.HostedZone), tags: [] };
    },
  );
  for (const AddTags of inTens(missingTags(ownedTags(infraID, domain, build.tags), zone.tags))) {
    const change = { ResourceType: 'hostedzone', ResourceId: zone.id, AddTags } as const;
    await onceVisible(aws, () => aws.route53.send(new route53.ChangeTagsForResourceCommand(change)));
  }
  progress(`${verb} private zone ${zone.id} (${domain})`);
  return zone.id;
}
