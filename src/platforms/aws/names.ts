// Names and tags that the CLI, the operator and the cloud controller must agree on.

export type Tags = Record<string, string>;

/** As AWS's replies have them. */
export type AwsTags = { Key?: string | undefined; Value?: string | undefined }[] | undefined;

/** With the value `owned`, it marks what goes with the cluster. The cloud controller reads and sets it too. */
export function clusterTag(infraID: string): string {
  return `kubernetes.io/cluster/${infraID}`;
}

/** The user's tags, then ours. */
export function ownedTags(infraID: string, name: string, extra: Tags = {}): { Key: string; Value: string }[] {
  const tags = { ...extra, Name: name, [clusterTag(infraID)]: 'owned' };
  return Object.entries(tags).map(([Key, Value]) => ({ Key, Value }));
}

export function isOwned(infraID: string, tags: AwsTags): boolean {
  return (tags ?? []).some(({ Key, Value }) => Key === clusterTag(infraID) && Value === 'owned');
}

export function missingTags<Tag extends { Key: string; Value: string }>(
  wanted: Tag[],
  actual: AwsTags,
): Tag[] {
  return wanted.filter(
    ({ Key, Value }) => !actual?.some((tag) => tag.Key === Key && (tag.Value ?? '') === Value),
  );
}

export function ownedFilter(infraID: string): { Name: string; Values: string[] } {
  return { Name: `tag:${clusterTag(infraID)}`, Values: ['owned'] };
}

/** Says which AWSEndpointService a resource is for. The operator's credentials reach only what has it. */
export const privateLinkTag = 'hypershift.openshift.io/private-link';

export function tagsOf(resourceTags: { key: string; value: string }[] = []): Tags {
  return Object.fromEntries(resourceTags.map(({ key, value }) => [key, value]));
}

export function workerGroupName(infraID: string): string {
  return `${infraID}-default-sg`;
}

export function workerProfileName(infraID: string): string {
  return `${infraID}-worker`;
}

/** EC2 takes any character in a tag, but load balancers and IAM take only these. */
export function tagTextProblem(key: string, value: string): string | undefined {
  return /^[\p{L}\p{Z}\p{N}_.:/=+@-]*$/u.test(key + value)
    ? undefined
    : 'may hold only letters, digits, spaces and _ . : / = + - @';
}

/** A region becomes part of a host name. */
export function regionProblem(region: string): string | undefined {
  return /^[a-z\d]+(-[a-z\d]+)+$/.test(region)
    ? undefined
    : `${JSON.stringify(region)} is not the name of an AWS region, such as us-east-1`;
}
