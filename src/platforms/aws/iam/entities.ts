// The four kinds of named thing in IAM, read and tagged in one way.
import * as iam from '@aws-sdk/client-iam';
import { allOf, type Aws } from '../aws.ts';
import { unless } from '../errors.ts';
import { clusterTag, isOwned, missingTags, ownedTags, type Tags } from '../names.ts';
import { settle } from '../patience.ts';
import { type Account, iamARN } from './grant.ts';

export const noSuchEntity = 'NoSuchEntity';

/** In the order in which they can be deleted. */
export const kinds = ['instance profile', 'role', 'user', 'policy'] as const;

/** A policy goes by its ARN, and the others by their names. */
export interface Entity {
  kind: (typeof kinds)[number];
  name: string;
  id: string;
}

export interface Session {
  aws: Aws;
  account: Account;
  infraID: string;
  tags?: Tags | undefined;
  progress: (line: string) => void;
}

interface Found {
  Arn?: string | undefined;
  Tags?: iam.Tag[] | undefined;
}

export function entity({ account }: Pick<Session, 'account'>, kind: Entity['kind'], name: string): Entity {
  return { kind, name, id: kind === 'policy' ? iamARN(account, `policy/${name}`) : name };
}

export function read({ iam: client }: Aws, { kind, id }: Entity): Promise<Found | undefined> {
  const get: Record<Entity['kind'], () => Promise<Found | undefined>> = {
    'instance profile': async () =>
      (await client.send(new iam.GetInstanceProfileCommand({ InstanceProfileName: id }))).InstanceProfile,
    role: async () => (await client.send(new iam.GetRoleCommand({ RoleName: id }))).Role,
    user: async () => (await client.send(new iam.GetUserCommand({ UserName: id }))).User,
    policy: async () => (await client.send(new iam.GetPolicyCommand({ PolicyArn: id }))).Policy,
  };
  return unless(get[kind](), noSuchEntity);
}

function tag({ iam: client }: Aws, { kind, id }: Entity, tags: iam.Tag[]): Promise<unknown> {
  const send = {
    'instance profile': () =>
      client.send(new iam.TagInstanceProfileCommand({ InstanceProfileName: id, Tags: tags })),
    role: () => client.send(new iam.TagRoleCommand({ RoleName: id, Tags: tags })),
    user: () => client.send(new iam.TagUserCommand({ UserName: id, Tags: tags })),
    policy: () => client.send(new iam.TagPolicyCommand({ PolicyArn: id, Tags: tags })),
  };
  return send[kind]();
}

/** Of the whole account. IAM's lists have neither tags nor a filter by name. */
export async function listEntities({ iam: client }: Aws): Promise<Entity[]> {
  const named = (kind: Entity['kind'], name = '', id = name): Entity => ({ kind, name, id });
  const all = { client, pageSize: 1000 };
  return [
    ...(await allOf(iam.paginateListInstanceProfiles(all, {}), (page) =>
      page.InstanceProfiles?.map((each) => named('instance profile', each.InstanceProfileName)),
    )),
    ...(await allOf(iam.paginateListRoles(all, {}), (page) =>
      page.Roles?.map((each) => named('role', each.RoleName)),
    )),
    ...(await allOf(iam.paginateListUsers(all, {}), (page) =>
      page.Users?.map((each) => named('user', each.UserName)),
    )),
    ...(await allOf(iam.paginateListPolicies(all, { Scope: 'Local' }), (page) =>
      page.Policies?.map((each) => named('policy', each.PolicyName, each.Arn)),
    )),
  ];
}

/** Throws if the name is taken by something that is not this cluster's. */
export async function readOwn({ aws, infraID }: Session, wanted: Entity): Promise<Found | undefined> {
  const found = await read(aws, wanted);
  if (!found || isOwned(infraID, found.Tags)) return found;
  throw new Error(
    `IAM ${wanted.kind} ${wanted.name} exists, but lacks the tag ${clusterTag(infraID)}=owned; delete it, tag it to hand it over, or choose another infra ID`,
  );
}

/** Makes it, tagged from the start, unless it is there. Returns its ARN. */
export function ensure(
  session: Session,
  wanted: Entity,
  create: (tags: iam.Tag[]) => Promise<Found | undefined>,
): Promise<string> {
  const { aws, infraID, progress } = session;
  const tags = ownedTags(infraID, wanted.name, session.tags);
  // It already exists when a reply was lost, or when reads do not show an earlier run's work yet.
  return settle(aws, ['EntityAlreadyExists', noSuchEntity], async () => {
    const found = await readOwn(session, wanted);
    const missing = missingTags(tags, found?.Tags);
    if (found && missing.length > 0) await tag(aws, wanted, missing);
    const arn = (found ?? (await create(tags)))?.Arn;
    if (!arn) throw new Error(`the reply of IAM has no ARN for ${wanted.kind} ${wanted.name}`);
    progress(`${found ? 'Found' : 'Created'} IAM ${wanted.kind} ${wanted.name}`);
    return arn;
  });
}
