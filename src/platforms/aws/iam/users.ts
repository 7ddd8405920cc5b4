import * as iam from '@aws-sdk/client-iam';
import { allOf, type Aws } from '../aws.ts';
import type { Credentials } from '../credentials-file.ts';
import { unless } from '../errors.ts';
import { settle } from '../patience.ts';
import { ensure, entity, noSuchEntity, type Session } from './entities.ts';
import { isSameDocument } from './grant.ts';
import type { Principal } from './policies.ts';

/** Returns its ARN. The policy is a managed one, since a user's inline policies get only 2,048 characters. */
export async function ensureUser(session: Session, { name, policyName, policy }: Principal): Promise<string> {
  const { aws, progress } = session;
  const PolicyDocument = JSON.stringify(policy);
  const arn = await ensure(session, entity(session, 'user', name), async (Tags) => {
    return (await aws.iam.send(new iam.CreateUserCommand({ UserName: name, Tags }))).User;
  });
  const PolicyArn = await ensure(session, entity(session, 'policy', policyName), async (Tags) => {
    const command = new iam.CreatePolicyCommand({ PolicyName: policyName, PolicyDocument, Tags });
    return (await aws.iam.send(command)).Policy;
  });
  await settle(aws, [noSuchEntity], async () => {
    const VersionId = (await aws.iam.send(new iam.GetPolicyCommand({ PolicyArn }))).Policy?.DefaultVersionId;
    const { PolicyVersion } = await aws.iam.send(new iam.GetPolicyVersionCommand({ PolicyArn, VersionId }));
    if (!isSameDocument(PolicyVersion?.Document, policy)) {
      // A policy has room for five.
      await deleteOldVersions(aws, PolicyArn);
      await aws.iam.send(
        new iam.CreatePolicyVersionCommand({ PolicyArn, PolicyDocument, SetAsDefault: true }),
      );
      progress(`Updated IAM policy ${policyName}`);
    }
    if (!(await attachedTo(aws, name)).some((each) => each.PolicyArn === PolicyArn))
      await aws.iam.send(new iam.AttachUserPolicyCommand({ UserName: name, PolicyArn }));
  });
  return arn;
}

export function attachedTo(aws: Aws, UserName: string): Promise<iam.AttachedPolicy[]> {
  return allOf(
    iam.paginateListAttachedUserPolicies({ client: aws.iam }, { UserName }),
    (page) => page.AttachedPolicies,
  );
}

export async function deleteOldVersions(aws: Aws, PolicyArn: string): Promise<void> {
  const versions = await allOf(
    iam.paginateListPolicyVersions({ client: aws.iam }, { PolicyArn }),
    (page) => page.Versions,
  );
  for (const { VersionId } of versions.filter((version) => !version.IsDefaultVersion))
    await unless(aws.iam.send(new iam.DeletePolicyVersionCommand({ PolicyArn, VersionId })), noSuchEntity);
}

/**
 * AWS shows a key's secret only once, so every run makes a key. A user may have two: of the earlier
 * ones, that which a running cluster is likeliest to hold stays valid.
 */
export async function newAccessKey({ aws, progress }: Session, UserName: string): Promise<Credentials> {
  const [kept, ...spare] = await settle(aws, [noSuchEntity], () => keysByUse(aws, UserName));
  for (const { id, lastUsed } of spare) {
    const use = lastUsed ? `last used at ${lastUsed.toISOString()}` : 'of which AWS has recorded no use';
    progress(`Revoking access key ${id} of IAM user ${UserName}, ${use}, to make room for a new one`);
    await deleteKey(aws, UserName, id);
  }
  const deleteAllBut = async (wanted?: string): Promise<void> => {
    const known = [kept?.id, wanted, ...spare.map(({ id }) => id)];
    for (const { AccessKeyId } of await keysOf(aws, UserName)) {
      if (known.includes(AccessKeyId)) continue;
      progress(`Revoking access key ${AccessKeyId} of IAM user ${UserName}, whose secret never arrived`);
      await deleteKey(aws, UserName, AccessKeyId);
    }
  };
  // When a reply is lost the SDK asks again, which leaves a key whose secret nobody has.
  const { AccessKey } = await settle(aws, [noSuchEntity, 'LimitExceeded'], async () => {
    await deleteAllBut();
    return aws.iam.send(new iam.CreateAccessKeyCommand({ UserName }));
  });
  const { AccessKeyId: accessKeyId, SecretAccessKey: secretAccessKey } = AccessKey ?? {};
  if (!accessKeyId || !secretAccessKey) throw new Error(`the reply of IAM has no access key for ${UserName}`);
  await settle(aws, [noSuchEntity], () => deleteAllBut(accessKeyId));
  progress(`Created an access key for IAM user ${UserName}`);
  if (kept)
    progress(
      `Its earlier key stays valid. Once no cluster uses it, run: aws iam delete-access-key --user-name ${UserName} --access-key-id ${kept.id}`,
    );
  return { accessKeyId, secretAccessKey };
}

/** The last used first. Among the unused, the newest first, since an interrupted run came before it. */
async function keysByUse(aws: Aws, UserName: string): Promise<{ id: string; lastUsed: Date | undefined }[]> {
  const keys = [];
  for (const { AccessKeyId: id = '', CreateDate } of await keysOf(aws, UserName)) {
    const { AccessKeyLastUsed } = await aws.iam.send(
      new iam.GetAccessKeyLastUsedCommand({ AccessKeyId: id }),
    );
    keys.push({ id, lastUsed: AccessKeyLastUsed?.LastUsedDate, created: CreateDate });
  }
  const time = (date: Date | undefined): number => date?.getTime() ?? 0;
  return keys.toSorted((a, b) => time(b.lastUsed) - time(a.lastUsed) || time(b.created) - time(a.created));
}

export function keysOf(aws: Aws, UserName: string): Promise<iam.AccessKeyMetadata[]> {
  return allOf(
    iam.paginateListAccessKeys({ client: aws.iam }, { UserName }),
    (page) => page.AccessKeyMetadata,
  );
}

export async function deleteKey(aws: Aws, UserName: string, AccessKeyId: string | undefined): Promise<void> {
  await unless(aws.iam.send(new iam.DeleteAccessKeyCommand({ UserName, AccessKeyId })), noSuchEntity);
}
