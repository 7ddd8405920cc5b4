// Makes a resource exactly once. Most of EC2's networking calls take no idempotency token, so the SDK,
// which repeats a call whose reply was lost, would make a second VPC or address.
import { randomUUID } from 'node:crypto';
import {
  CreateTagsCommand,
  type EC2Client,
  type ResourceType,
  type TagSpecification,
} from '@aws-sdk/client-ec2';
import { Aws } from '../aws.ts';
import { isAwsError } from '../errors.ts';
import type { Progress } from '../leftovers.ts';
import { missingTags, ownedTags, type Tags } from '../names.ts';
import { attempts, lagMs, onceVisible, tooNew } from '../patience.ts';
import { type Kind, nameOf, owned, type Tagged } from './resources.ts';

/** One run of `createInfra`. */
export interface Build {
  aws: Aws;
  infraID: string;
  tags: Tags;
  progress: Progress;
}

const throttled = /^(RequestLimitExceeded|Throttling(Exception)?|PriorRequestNotComplete)$/;
const serverFault = /^(HTTP5\d\d|Internal(Error|Failure)|(Service)?Unavailable)$/;
/** What a second try is told when the first one worked. */
const conflict = /AlreadyExists$|^(InvalidSubnet\.Conflict|ConflictingDomainExists)$/;
const lookForMs = 10_000;
const maxDoubts = 3;

/** If it is not known whether `make` worked, `find` gets some time before the next try. */
export async function findOrMake<T>(
  aws: Aws,
  find: () => Promise<T | undefined>,
  make: (once: Aws) => Promise<T>,
): Promise<T> {
  const existing = await find();
  if (existing) return existing;
  let failure: unknown;
  let doubts = 0;
  for await (const _ of attempts(aws, lagMs)) {
    try {
      return await make(new Aws({ ...aws.access, noRetries: true }));
    } catch (error) {
      failure = error;
    }
    if (isAwsError(failure, throttled, ...tooNew)) continue;
    if (isAwsError(failure) && !isAwsError(failure, serverFault, conflict)) break;
    for await (const _look of attempts(aws, lookForMs)) {
      const found = await find();
      if (found) return found;
    }
    if (++doubts === maxDoubts) break;
  }
  throw failure;
}

export interface Wanted<T extends Tagged> {
  kind: Kind<T>;
  type: ResourceType;
  /** Its Name tag, after the infra ID. */
  suffix: string;
  tags?: Tags;
  /** Chooses among the cluster's resources of this kind. By default, the one with the name. */
  pick?: (all: T[], named: T[]) => T | undefined;
  /** The token is the same for each try. */
  make: (client: EC2Client, TagSpecifications: TagSpecification[], token: string) => Promise<T | undefined>;
}

/** Finds or makes the resource, and gives it any tags that it lacks. */
export async function ensure<T extends Tagged>(build: Build, wanted: Wanted<T>): Promise<T & { id: string }> {
  const { aws, infraID, progress } = build;
  const { kind, type, pick = (_, named) => named[0] } = wanted;
  const name = `${infraID}-${wanted.suffix}`;
  const tags = ownedTags(infraID, name, { ...build.tags, ...wanted.tags });
  const token = randomUUID();
  let verb = 'Found';
  const item = await findOrMake(
    aws,
    async () => {
      const all = await owned(aws, infraID, kind);
      return pick(
        all,
        all.filter((candidate) => nameOf(candidate) === name),
      );
    },
    (once) => {
      verb = 'Created';
      return wanted.make(once.ec2, [{ ResourceType: type, Tags: tags }], token);
    },
  );
  const id = item && kind.idOf(item);
  if (!item || !id) throw new Error(`EC2 gave no ID for ${kind.noun} ${name}; check the endpoint`);
  const Tags = missingTags(tags, item.Tags);
  if (Tags.length > 0)
    await onceVisible(aws, () => aws.ec2.send(new CreateTagsCommand({ Resources: [id], Tags })));
  progress(`${verb} ${kind.noun} ${id} (${name})`);
  return { ...item, id };
}
