// What `create iam aws` is asked for, and the limits that IAM would otherwise enforce half-way through.
import { identifier } from '../../../api/formats.ts';
import { tagProblem } from '../infra/options.ts';
import { clusterTag, type Tags } from '../names.ts';
import type { Consumer } from './output.ts';

export interface IamOptions {
  infraID: string;
  /** Optional with `iamUsers`. */
  issuerURL?: string | undefined;
  /** The zone of hypershift.local, without which the cluster cannot be private. */
  localZoneID?: string | undefined;
  kmsKeyARN?: string | undefined;
  /** Users with access keys, in place of roles and an OIDC provider. */
  iamUsers?: boolean | undefined;
  /** Lets Cluster API's AWS provider make the instances. */
  clusterApi?: boolean | undefined;
  /** Adds a role for the EBS CSI driver. */
  storage?: boolean | undefined;
  tags?: Tags | undefined;
}

export function principalName(infraID: string, consumer: Consumer): string {
  return `${infraID}-${consumer}`;
}

export function workerRoleName(infraID: string): string {
  return `${infraID}-worker-role`;
}

export const maxNameLength = 64;
const maxIssuerLength = 255;
// Of IAM's fifty, two are ours.
const maxTags = 48;

export function checkInfraID(infraID: string): void {
  if (!infraID) throw new Error('the infra ID is empty');
  const fault = identifier('').safeParse(infraID).error?.issues[0]?.message;
  if (fault) throw new Error(`the infra ID ${JSON.stringify(infraID)} ${fault}`);
}

export function checkIamOptions(options: IamOptions, consumers: Consumer[]): void {
  const { infraID, issuerURL, iamUsers, kmsKeyARN, localZoneID, tags = {} } = options;
  checkInfraID(infraID);
  const problem =
    lengthProblem(infraID, consumers) ??
    (iamUsers ? undefined : issuerProblem(issuerURL)) ??
    keyProblem(kmsKeyARN) ??
    zoneProblem(localZoneID) ??
    tagsProblem(tags, infraID);
  if (problem) throw new Error(problem);
}

function lengthProblem(infraID: string, consumers: Consumer[]): string | undefined {
  const [longest = ''] = consumers
    .map((consumer) => principalName(infraID, consumer))
    .toSorted((a, b) => b.length - a.length);
  const excess = longest.length - maxNameLength;
  if (excess <= 0) return undefined;
  return `the name ${longest} is longer than the ${maxNameLength} characters that IAM allows; use an infra ID of at most ${infraID.length - excess}`;
}

function issuerProblem(issuerURL: string | undefined): string | undefined {
  if (!issuerURL) return 'roles need an issuer URL to trust; give one, or make IAM users in their place';
  if (!/^https:\/\/[^\s/?#@]+(\/[^\s?#]*)?$/.test(issuerURL))
    return 'the issuer URL must start with https://, and have no user name, query or fragment';
  if (issuerURL.length > maxIssuerLength)
    return `the issuer URL is longer than the ${maxIssuerLength} characters that IAM allows`;
  return undefined;
}

function keyProblem(arn: string | undefined): string | undefined {
  if (!arn || /^arn:[-a-z]+:kms:[-a-z\d]+:\d{12}:key\/[-\w]+$/.test(arn)) return undefined;
  if (arn.includes('alias/'))
    return `${arn} is an alias, which a policy cannot name as the key; give the ARN that "aws kms describe-key" prints for it`;
  return `${JSON.stringify(arn)} is not the ARN of a KMS key, such as arn:aws:kms:us-east-1:111122223333:key/ID`;
}

function zoneProblem(id: string | undefined): string | undefined {
  if (!id || /^(\/?hostedzone\/)?[A-Z\d]+$/.test(id)) return undefined;
  return `${JSON.stringify(id)} is not the ID of a Route 53 zone, such as Z0123456789ABCDEFGHIJ`;
}

function tagsProblem(tags: Tags, infraID: string): string | undefined {
  const entries = Object.entries(tags);
  if (entries.length > maxTags) return `there are ${entries.length} tags, and IAM has room for ${maxTags}`;
  const keys = new Set(['name']);
  for (const [key, value] of entries) {
    const tag = `the tag ${JSON.stringify(key)}`;
    const folded = key.toLowerCase();
    const problem = tagProblem(key, value, infraID);
    if (problem) return problem;
    if (folded.startsWith(clusterTag(''))) return `${tag} marks what belongs to a cluster; leave it out`;
    if (keys.has(folded)) return `${tag} differs from another only in case, which IAM refuses`;
    keys.add(folded);
  }
  return undefined;
}
