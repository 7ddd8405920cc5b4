// Names and tags that the CLI, the operator and the cloud controller must agree on.

export type Tags = Record<string, string>;

/** With the value `owned`, it marks what goes with the cluster. The cloud controller reads and sets it too. */
export function clusterTag(infraID: string): string {
  return `kubernetes.io/cluster/${infraID}`;
}

/** The user's tags, then ours. */
export function ownedTags(infraID: string, name: string, extra: Tags = {}): { Key: string; Value: string }[] {
  const tags = { ...extra, Name: name, [clusterTag(infraID)]: 'owned' };
  return Object.entries(tags).map(([Key, Value]) => ({ Key, Value }));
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

/** A region becomes part of a host name. */
export function regionProblem(region: string): string | undefined {
  return /^[a-z\d]+(-[a-z\d]+)+$/.test(region)
    ? undefined
    : `${JSON.stringify(region)} is not the name of an AWS region, such as us-east-1`;
}
