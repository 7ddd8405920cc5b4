import * as iam from '@aws-sdk/client-iam';
import type { Aws } from '../aws.ts';
import { unless } from '../errors.ts';
import { settle } from '../patience.ts';
import { roleNames, roles } from '../roles.ts';
import { accountOf } from './caller.ts';
import { findOwned } from './destroy.ts';
import { ensure, type Entity, entity, noSuchEntity, readOwn, type Session } from './entities.ts';
import { isSameDocument, type PolicyDocument } from './grant.ts';
import { ensureProvider } from './oidc-provider.ts';
import { type IamOptions, principalName } from './options.ts';
import { type Consumer, type Iam, iamOutput } from './output.ts';
import { type Principal, type RenderedIam, renderIam, tokenOf } from './policies.ts';
import { ensureUser, newAccessKey } from './users.ts';

/** Whether anything carries the infra ID already, which a rollback would then have to spare. */
export async function existingIam(aws: Aws, infraID: string): Promise<boolean> {
  const { entities, providers } = await findOwned({ aws, infraID, account: await accountOf(aws) });
  return entities.length + providers.length > 0;
}

/** Whether the infra ID's roles exist and trust another issuer, as those of a cluster that runs elsewhere would. */
export async function trustsOtherIssuer(aws: Aws, infraID: string, issuerURL: string): Promise<boolean> {
  const command = new iam.GetRoleCommand({ RoleName: principalName(infraID, 'node-pool') });
  const trust = (await unless(aws.iam.send(command), noSuchEntity))?.Role?.AssumeRolePolicyDocument;
  return (
    trust !== undefined &&
    !decodeURIComponent(trust).includes(`"${issuerURL.replace(/^https:\/\//, '')}:sub"`)
  );
}

/** Can be run again, to finish or to update the policies. With `iamUsers`, the result holds secrets. */
export async function createIam(
  aws: Aws,
  options: IamOptions,
  progress: (line: string) => void,
): Promise<Iam> {
  const { infraID, issuerURL, kmsKeyARN, iamUsers, tags } = options;
  const account = await accountOf(aws);
  const rendered = renderIam(options, account);
  const { oidcProvider, worker, principals } = rendered;
  const session = { aws, account, infraID, tags, progress };
  for (const wanted of entitiesOf(session, rendered)) await readOwn(session, wanted);

  if (!options.localZoneID)
    progress('With no local zone, the cluster will not be able to use a private endpoint');

  if (oidcProvider) {
    const needed = principals.flatMap(({ consumer }) => tokenOf(consumer).audiences);
    await ensureProvider(session, oidcProvider, needed);
  }
  await ensureWorker(session, worker);
  const arns = new Map<Consumer, string>();
  for (const each of principals)
    arns.set(
      each.consumer,
      await (each.trust ? ensureRole(session, each, each.trust) : ensureUser(session, each)),
    );

  const common = { region: aws.region, profileName: worker.profileName, infraID, issuerURL, kmsKeyARN };
  if (iamUsers) {
    // Last, so that a failure of anything else costs no key.
    const users: Record<string, object> = {};
    for (const { consumer, name } of principals)
      users[consumer] = { arn: arns.get(consumer), ...(await newAccessKey(session, name)) };
    return iamOutput.parse({ ...common, users });
  }
  return iamOutput.parse({
    ...common,
    roles: {
      ...Object.fromEntries(roleNames.map((role) => [roles[role].arnField, arns.get(role)])),
      storageARN: arns.get('aws-ebs-csi-driver-controller'),
    },
    kmsProviderRoleARN: arns.get('kms-provider'),
  });
}

function entitiesOf(session: Session, { worker, principals }: RenderedIam): Entity[] {
  return [
    entity(session, 'instance profile', worker.profileName),
    entity(session, 'role', worker.roleName),
    ...principals.flatMap(({ name, trust, policyName }) =>
      trust
        ? [entity(session, 'role', name)]
        : [entity(session, 'user', name), entity(session, 'policy', policyName)],
    ),
  ];
}

async function ensureWorker(
  session: Session,
  { profileName, roleName, trust }: RenderedIam['worker'],
): Promise<void> {
  const { aws } = session;
  const profile = { InstanceProfileName: profileName };
  await ensureTrustingRole(session, roleName, trust);
  await ensure(session, entity(session, 'instance profile', profileName), async (Tags) => {
    return (await aws.iam.send(new iam.CreateInstanceProfileCommand({ ...profile, Tags }))).InstanceProfile;
  });
  // A profile holds one role, so adding ours twice exceeds a limit.
  await settle(aws, [noSuchEntity, 'LimitExceeded', 'EntityAlreadyExists'], async () => {
    const { InstanceProfile } = await aws.iam.send(new iam.GetInstanceProfileCommand(profile));
    const held = InstanceProfile?.Roles?.[0]?.RoleName;
    if (!held)
      await aws.iam.send(new iam.AddRoleToInstanceProfileCommand({ ...profile, RoleName: roleName }));
    else if (held !== roleName)
      throw new Error(
        `IAM instance profile ${profileName} holds the role ${held}, not ${roleName}; remove that from it`,
      );
  });
}

async function ensureRole(
  session: Session,
  { name, policyName, policy }: Principal,
  trust: PolicyDocument,
): Promise<string> {
  const { aws, progress } = session;
  const arn = await ensureTrustingRole(session, name, trust);
  const inline = { RoleName: name, PolicyName: policyName };
  await settle(aws, [noSuchEntity], async () => {
    const stored = await unless(aws.iam.send(new iam.GetRolePolicyCommand(inline)), noSuchEntity);
    if (isSameDocument(stored?.PolicyDocument, policy)) return;
    await aws.iam.send(new iam.PutRolePolicyCommand({ ...inline, PolicyDocument: JSON.stringify(policy) }));
    if (stored) progress(`Updated the policy of IAM role ${name}`);
  });
  return arn;
}

function ensureTrustingRole(session: Session, RoleName: string, trust: PolicyDocument): Promise<string> {
  const { aws, progress } = session;
  const document = JSON.stringify(trust);
  // A provider that is too new to be seen makes the document "malformed".
  return settle(aws, [noSuchEntity, 'MalformedPolicyDocument'], async () => {
    const arn = await ensure(session, entity(session, 'role', RoleName), async (Tags) => {
      const command = new iam.CreateRoleCommand({ RoleName, AssumeRolePolicyDocument: document, Tags });
      return (await aws.iam.send(command)).Role;
    });
    const { Role } = await aws.iam.send(new iam.GetRoleCommand({ RoleName }));
    if (!isSameDocument(Role?.AssumeRolePolicyDocument, trust)) {
      await aws.iam.send(new iam.UpdateAssumeRolePolicyCommand({ RoleName, PolicyDocument: document }));
      progress(`Updated whom IAM role ${RoleName} trusts`);
    }
    return arn;
  });
}
