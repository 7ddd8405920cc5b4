import * as iam from '@aws-sdk/client-iam';
import { allOf, type Aws } from '../aws.ts';
import { unless } from '../errors.ts';
import { clusterTag, isOwned, workerProfileName } from '../names.ts';
import { settle } from '../patience.ts';
import { accountOf } from './caller.ts';
import { type Entity, entity, kinds, listEntities, noSuchEntity, read, type Session } from './entities.ts';
import { leaveProvider, ownedProviders } from './oidc-provider.ts';
import { checkInfraID, maxNameLength, principalName, workerRoleName } from './options.ts';
import { consumers } from './output.ts';
import { attachedTo, deleteKey, deleteOldVersions, keysOf } from './users.ts';

/** Removes what has the cluster's tag and a name that starts with the infra ID. Can be run again. */
export async function destroyIam(
  aws: Aws,
  { infraID }: { infraID: string },
  progress: (line: string) => void,
): Promise<void> {
  checkInfraID(infraID);
  const session = { aws, account: await accountOf(aws), infraID, progress };
  const { entities, providers, namesakes } = await findOwned(session);
  for (const { kind, name } of namesakes)
    progress(`Kept IAM ${kind} ${name}, which lacks the tag ${clusterTag(infraID)}=owned`);
  const remove = {
    'instance profile': deleteProfile,
    role: deleteRole,
    user: deleteUser,
    policy: deletePolicy,
  };
  for (const { kind, name, id } of entities) {
    // What was just detached can still seem attached.
    await unless(
      settle(aws, ['DeleteConflict'], () => remove[kind](aws, id)),
      noSuchEntity,
    );
    progress(`Deleted IAM ${kind} ${name}`);
  }
  for (const arn of providers) await leaveProvider(session, arn);
}

export interface Owned {
  /** In the order in which they can be deleted. */
  entities: Entity[];
  providers: string[];
  /** These have one of our names, but not the tag. */
  namesakes: Entity[];
}

export async function findOwned(session: Pick<Session, 'aws' | 'account' | 'infraID'>): Promise<Owned> {
  const { aws, infraID } = session;
  // A list may not show what is new, so our own names are asked for as well.
  const expected = [
    entity(session, 'instance profile', workerProfileName(infraID)),
    entity(session, 'role', workerRoleName(infraID)),
    ...consumers.flatMap((consumer) =>
      (['role', 'user', 'policy'] as const).map((kind) =>
        entity(session, kind, principalName(infraID, consumer)),
      ),
    ),
  ].filter(({ name }) => name.length <= maxNameLength);
  const others = (await listEntities(aws)).filter(
    ({ kind, name, id }) =>
      name.startsWith(`${infraID}-`) && !expected.some((each) => each.kind === kind && each.id === id),
  );
  const entities: Entity[] = [];
  const namesakes: Entity[] = [];
  for (const candidate of [...expected, ...others]) {
    const found = await read(aws, candidate);
    if (isOwned(infraID, found?.Tags)) entities.push(candidate);
    else if (found && expected.includes(candidate)) namesakes.push(candidate);
  }
  entities.sort((a, b) => kinds.indexOf(a.kind) - kinds.indexOf(b.kind));
  return { entities, namesakes, providers: await ownedProviders(aws, infraID) };
}

/** One that is gone already must not end the removal of its holder. */
async function forEach<Item>(items: Item[], remove: (item: Item) => Promise<unknown>): Promise<void> {
  for (const item of items) await unless(remove(item), noSuchEntity);
}

async function deleteProfile({ iam: client }: Aws, InstanceProfileName: string): Promise<void> {
  const { InstanceProfile } = await client.send(new iam.GetInstanceProfileCommand({ InstanceProfileName }));
  await forEach(InstanceProfile?.Roles ?? [], ({ RoleName }) =>
    client.send(new iam.RemoveRoleFromInstanceProfileCommand({ InstanceProfileName, RoleName })),
  );
  await client.send(new iam.DeleteInstanceProfileCommand({ InstanceProfileName }));
}

async function deleteRole({ iam: client }: Aws, RoleName: string): Promise<void> {
  await forEach(
    await allOf(
      iam.paginateListInstanceProfilesForRole({ client }, { RoleName }),
      (page) => page.InstanceProfiles,
    ),
    ({ InstanceProfileName }) =>
      client.send(new iam.RemoveRoleFromInstanceProfileCommand({ InstanceProfileName, RoleName })),
  );
  await forEach(
    await allOf(iam.paginateListRolePolicies({ client }, { RoleName }), (page) => page.PolicyNames),
    (PolicyName) => client.send(new iam.DeleteRolePolicyCommand({ RoleName, PolicyName })),
  );
  await forEach(
    await allOf(
      iam.paginateListAttachedRolePolicies({ client }, { RoleName }),
      (page) => page.AttachedPolicies,
    ),
    ({ PolicyArn }) => client.send(new iam.DetachRolePolicyCommand({ RoleName, PolicyArn })),
  );
  await client.send(new iam.DeleteRoleCommand({ RoleName }));
}

async function deleteUser(aws: Aws, UserName: string): Promise<void> {
  const client = aws.iam;
  for (const { AccessKeyId } of await keysOf(aws, UserName)) await deleteKey(aws, UserName, AccessKeyId);
  await forEach(
    await allOf(iam.paginateListUserPolicies({ client }, { UserName }), (page) => page.PolicyNames),
    (PolicyName) => client.send(new iam.DeleteUserPolicyCommand({ UserName, PolicyName })),
  );
  await forEach(await attachedTo(aws, UserName), ({ PolicyArn }) =>
    client.send(new iam.DetachUserPolicyCommand({ UserName, PolicyArn })),
  );
  await forEach(
    await allOf(iam.paginateListGroupsForUser({ client }, { UserName }), (page) => page.Groups),
    ({ GroupName }) => client.send(new iam.RemoveUserFromGroupCommand({ UserName, GroupName })),
  );
  await client.send(new iam.DeleteUserCommand({ UserName }));
}

/** Fails while something that is not the cluster's has the policy attached. */
async function deletePolicy(aws: Aws, PolicyArn: string): Promise<void> {
  await deleteOldVersions(aws, PolicyArn);
  await aws.iam.send(new iam.DeletePolicyCommand({ PolicyArn }));
}
