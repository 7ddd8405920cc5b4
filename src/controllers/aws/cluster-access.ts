// Calls AWS as one of a hosted cluster's roles. The operator's own credentials never serve here.
import { createPrivateKey } from 'node:crypto';
import { AssumeRoleWithWebIdentityCommand } from '@aws-sdk/client-sts';
import type { HostedControlPlane } from '../../api/hosted-control-plane.ts';
import { requireValue, serviceAccountFields, serviceAccountKey } from '../../control-plane/keys.ts';
import { trustBundle } from '../../control-plane/setting-references.ts';
import { contentHash } from '../../kube/content-hash.ts';
import { secretValues } from '../../kube/secret-data.ts';
import { signWebIdentity } from '../../pki/web-identity.ts';
import { Aws } from '../../platforms/aws/aws.ts';
import type { AwsAccess } from '../../platforms/aws/clients.ts';
import { type Credentials, credentialsKey, parseCredentials } from '../../platforms/aws/credentials-file.ts';
import { credentialsInput, type RoleName, roles } from '../../platforms/aws/roles.ts';
import type { Context } from '../context.ts';
import { secretsIn } from '../lookup.ts';

// Well inside the hour that every role allows, so that a session which was revoked is soon replaced.
const reuseMs = 10 * 60_000;

/** Keeps the sessions that STS has given. */
export class ClusterAccess {
  readonly #sessions = new Map<string, { credentials: Credentials; until: number }>();

  /** Calls nothing until a client is used. It needs nothing of the hosted API server. */
  as(context: Context, controlPlane: HostedControlPlane, role: RoleName): Aws {
    const { metadata, spec } = controlPlane;
    const { aws } = spec.platform;
    if (!aws) throw new Error('spec.platform.aws is missing');
    const find = secretsIn(context.caches, metadata.namespace ?? '');
    const input = (name: string): Record<string, string> => secretValues(find(spec.inputs?.[name] ?? ''));
    const common = {
      region: aws.region,
      endpoints: Object.fromEntries((aws.serviceEndpoints ?? []).map(({ name, url }) => [name, url])),
      dialler: context.dialler,
      ca: input(trustBundle.role)[trustBundle.key],
      fips: spec.fips,
      signal: context.signal,
    };

    const { arnField, secretField, subject } = roles[role];
    const secret = aws[secretField]?.name;
    if (secret) {
      const file = input(credentialsInput(role))[credentialsKey];
      if (!file) throw new Error(`Secret ${secret} has not been copied to the control plane yet`);
      return new Aws({ ...common, identity: `Secret ${secret}`, credentials: parseCredentials(file) });
    }

    const arn = aws.rolesRef?.[arnField];
    if (!arn) throw new Error(`spec.platform.aws has neither rolesRef.${arnField} nor ${secretField}`);
    const identity = `role ${arn}`;
    const credentials = async (): Promise<Credentials> => {
      const key = requireValue(find, serviceAccountKey, serviceAccountFields.key);
      const claims = { issuer: spec.issuerURL, subject, lifetimeSeconds: 600 };
      // With the key in it, no other cluster can get this session by naming the same role.
      const id = contentHash([key, claims, arn, common.region, common.endpoints], 32);
      return this.#reuse(id, async () =>
        assumeRole({ ...common, identity }, arn, role, await signWebIdentity(createPrivateKey(key), claims)),
      );
    };
    return new Aws({ ...common, identity, credentials });
  }

  async #reuse(id: string, open: () => Promise<Credentials>): Promise<Credentials> {
    for (const [each, { until }] of this.#sessions) if (until <= Date.now()) this.#sessions.delete(each);
    const session = this.#sessions.get(id) ?? { credentials: await open(), until: Date.now() + reuseMs };
    this.#sessions.set(id, session);
    return { ...session.credentials };
  }
}

async function assumeRole(
  access: Omit<AwsAccess, 'credentials'>,
  arn: string,
  session: string,
  token: string,
): Promise<Credentials> {
  // The call is unsigned. This keeps the SDK from looking for credentials of the pod or its node.
  const { sts } = new Aws({
    ...access,
    credentials: () => Promise.reject(new Error('there are no credentials')),
  });
  const reply = await sts.send(
    new AssumeRoleWithWebIdentityCommand({ RoleArn: arn, RoleSessionName: session, WebIdentityToken: token }),
  );
  const { AccessKeyId, SecretAccessKey, SessionToken } = reply.Credentials ?? {};
  if (!AccessKeyId || !SecretAccessKey || !SessionToken)
    throw new Error('the reply of STS has no credentials; check its endpoint');
  return { accessKeyId: AccessKeyId, secretAccessKey: SecretAccessKey, sessionToken: SessionToken };
}
