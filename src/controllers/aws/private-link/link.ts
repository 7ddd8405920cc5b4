// What every step of making or removing one PrivateLink connection shares.
import type { Filter, ResourceType, Tag, TagSpecification, UnsuccessfulItem } from '@aws-sdk/client-ec2';
import type { AwsEndpointService } from '../../../api/aws-endpoint-service.ts';
import type { HostedControlPlane } from '../../../api/hosted-control-plane.ts';
import { group, labels } from '../../../api/names.ts';
import { contentHash } from '../../../kube/content-hash.ts';
import { AwsError, notFound } from '../../../platforms/aws/errors.ts';
import { ownedTags, tagsOf } from '../../../platforms/aws/names.ts';

export type Made = Omit<NonNullable<AwsEndpointService['status']>, 'conditions'>;

/** What one reconciliation has come to. It is reported even if a later step fails. */
export interface Work {
  controlPlane: HostedControlPlane;
  link: AwsEndpointService;
  /** It has `dnsNames` from when the whole connection is seen to work until a part is seen not to. */
  made: Made;
  /** The principals that could not be allowed. It is set once the endpoint service is ready. */
  refusals?: string[];
}

/** Something that AWS, or the management cluster's cloud controller, is still making or removing. */
export class Pending extends Error {
  override readonly name = 'Pending';
}

export function noteBroken({ made }: Work): void {
  made.dnsNames = undefined;
}

// Not the infra ID, which any tenant can copy from another. The namespace is one cluster's alone.
const linkTag = `${group}/private-link`;

function identityOf({ metadata }: AwsEndpointService): string {
  return `${metadata.namespace}/${metadata.labels?.[labels.clusterID]}`;
}

export function linkFilter(link: AwsEndpointService): Filter {
  return { Name: `tag:${linkTag}`, Values: [identityOf(link)] };
}

export function belongsTo(link: AwsEndpointService, tags: Tag[] = []): boolean {
  return tags.some(({ Key, Value }) => Key === linkTag && Value === identityOf(link));
}

/** Upstream's name for the security group. */
export function resourceName({ controlPlane, link }: Work): string {
  return `${controlPlane.spec.infraID}-vpce-${link.metadata.name}`;
}

export function tagsFor(work: Work, type: ResourceType): TagSpecification[] {
  const { controlPlane, link } = work;
  const tags = { ...tagsOf(link.spec.resourceTags), [linkTag]: identityOf(link) };
  return [{ ResourceType: type, Tags: ownedTags(controlPlane.spec.infraID, resourceName(work), tags) }];
}

/**
 * The same for every try at one resource, also after a restart or while EC2 does not list it yet. `predecessor`, the
 * last one on record, sets a replacement apart. So an ID goes on record only once it is listed, or known to be gone.
 */
export function withToken<T extends object>(
  { link }: Work,
  predecessor: string | undefined,
  request: T,
): T & { ClientToken: string } {
  return { ...request, ClientToken: contentHash([link.metadata.uid, predecessor, request], 64) };
}

/** Calls on several resources succeed, and list what they failed at. */
export function throwIfUnsuccessful(action: string, items: UnsuccessfulItem[] = []): void {
  const code = items.map(({ Error }) => Error?.Code ?? '').find((each) => each && !notFound.test(each));
  // A spec may have chosen who answers.
  if (code)
    throw new AwsError(`${action} failed with ${/^[\w.]{1,80}$/.test(code) ? code : 'an error'}`, code);
}
