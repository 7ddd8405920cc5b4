// AWS KMS, as the role that trusts the hosted cluster's own issuer, or with a user's key.
import { DecryptCommand, EncryptCommand, KMSClient, type KMSClientConfig } from '@aws-sdk/client-kms';
import { AssumeRoleWithWebIdentityCommand, STSClient } from '@aws-sdk/client-sts';
import * as z from 'zod';
import type { KmsKey } from '../../api/kms-protocol.ts';
import { abortable } from '../../kube/waiting.ts';
import { answered, KmsError, purpose, type CloudKey, type Deadline } from './cloud-key.ts';
import type { Post } from './post.ts';
import { Session, type Grant } from './session.ts';
import { webIdentityToken, type Identity } from './web-identity.ts';

type Key = Extract<KmsKey, { provider: 'AWS' }>;

export interface AwsSettings {
  identity: Identity;
  fips: boolean;
  post: Post;
}

// The longest that every role allows.
const sessionSeconds = 3600;
// The last is also how AWS refuses a session that an administrator has revoked.
const staleSession = ['ExpiredTokenException', 'UnrecognizedClientException', 'AccessDeniedException'];

const sdkError = z.object({
  name: z.string(),
  $fault: z.string().optional(),
  $metadata: z.object({ httpStatusCode: z.number() }),
});

export function awsKey(key: Key, settings: AwsSettings): CloudKey {
  const session = new Session(
    (deadline) => assumeRole(key, settings, deadline),
    (error) => error instanceof Error && staleSession.includes(error.name),
  );
  const { credentials } = key;
  const use = async <T>(deadline: Deadline, send: (kms: KMSClient) => Promise<T>): Promise<T> =>
    credentials
      ? send(
          new KMSClient({
            ...clientConfig(key.region, key.endpoint, settings),
            credentials: { ...credentials },
          }),
        )
      : session.use(deadline, send);
  const call = <T>(deadline: Deadline, send: (kms: KMSClient) => Promise<T>): Promise<T> =>
    explained('AWS KMS', use(deadline, send), deadline);
  const context = { EncryptionContext: { purpose } };
  // An alias may since have been pointed at another key. A ciphertext names its own.
  const decryptor = key.arn.includes(':alias/') ? {} : { KeyId: key.arn };

  return {
    async wrap(plaintext, deadline) {
      const command = new EncryptCommand({ KeyId: key.arn, Plaintext: plaintext, ...context });
      const reply = await call(deadline, (kms) => kms.send(command, { abortSignal: deadline.signal }));
      if (!reply.CiphertextBlob) throw unexpectedReply('AWS KMS');
      return Buffer.from(reply.CiphertextBlob);
    },
    async unwrap(ciphertext, deadline) {
      const command = new DecryptCommand({ ...decryptor, CiphertextBlob: ciphertext, ...context });
      const reply = await call(deadline, (kms) => kms.send(command, { abortSignal: deadline.signal }));
      if (!reply.Plaintext) throw unexpectedReply('AWS KMS');
      return {
        plaintext: Buffer.from(reply.Plaintext),
        keyID: [reply.KeyId ?? key.arn, reply.KeyMaterialId].filter(Boolean).join('#'),
      };
    },
  };
}

async function assumeRole(key: Key, settings: AwsSettings, deadline: Deadline): Promise<Grant<KMSClient>> {
  const sts = new STSClient({
    ...clientConfig(key.region, key.stsEndpoint, settings),
    // The call is unsigned. This keeps the SDK from looking for credentials of the pod or its node.
    credentials: () => Promise.reject(new KmsError('the plug-in has no credentials of its own')),
  });
  const command = new AssumeRoleWithWebIdentityCommand({
    RoleArn: key.roleARN,
    RoleSessionName: 'kms-provider',
    WebIdentityToken: await webIdentityToken(settings.identity),
    DurationSeconds: sessionSeconds,
  });
  const reply = await explained('AWS STS', sts.send(command, { abortSignal: deadline.signal }), deadline);
  const { AccessKeyId, SecretAccessKey, SessionToken } = reply.Credentials ?? {};
  if (!AccessKeyId || !SecretAccessKey || !SessionToken) throw unexpectedReply('AWS STS');
  const credentials = {
    accessKeyId: AccessKeyId,
    secretAccessKey: SecretAccessKey,
    sessionToken: SessionToken,
  };
  const value = new KMSClient({ ...clientConfig(key.region, key.endpoint, settings), credentials });
  return { value, lifetimeMs: sessionSeconds * 1000 };
}

interface SdkRequest {
  protocol: string;
  hostname: string;
  port?: number;
  path: string;
  headers: Record<string, string>;
  body: string | Uint8Array;
}

function clientConfig(region: string, endpoint: string | undefined, { fips, post }: AwsSettings) {
  if (!/^[a-z\d]+(-[a-z\d]+)*$/.test(region))
    throw new KmsError('its region is not the name of an AWS region');
  if (endpoint && !URL.canParse(endpoint)) throw new KmsError('an AWS endpoint is not a URL');
  const handle = async (request: SdkRequest, { abortSignal }: { abortSignal?: AbortSignal } = {}) => {
    const { protocol, hostname, port, path, headers, body } = request;
    const url = new URL(`${protocol}//${hostname}${port ? `:${port}` : ''}${path}`);
    // Buffer.from would call valueOf, which the SDK's kind of Uint8Array takes for a string method.
    const bytes = typeof body === 'string' ? Buffer.from(body) : Buffer.concat([body]);
    const reply = await post({ url, headers, body: bytes, signal: abortSignal }).catch(markRetryable);
    return { response: { statusCode: reply.status, headers: reply.headers, body: reply.body } };
  };
  return {
    region,
    ...(endpoint && { endpoint }),
    useFipsEndpoint: fips && !endpoint,
    ignoreConfiguredEndpointUrls: true,
    // Otherwise the environment could choose "auto", which asks the instance metadata service.
    defaultsMode: 'standard',
    retryMode: 'standard',
    maxAttempts: 3,
    requestHandler: { handle },
  } satisfies KMSClientConfig;
}

function markRetryable(error: unknown): never {
  throw error instanceof KmsError && error.details.transient
    ? Object.assign(error, { $retryable: {} })
    : error;
}

/** The SDK's messages quote the reply, and its pauses between attempts ignore the signal. */
async function explained<T>(service: string, work: Promise<T>, { signal }: Deadline): Promise<T> {
  try {
    return await abortable(work, signal);
  } catch (error) {
    const failure = error instanceof KmsError ? undefined : sdkError.safeParse(error).data;
    if (!failure) throw error;
    const status = failure.$metadata.httpStatusCode;
    if (status === 200) throw unexpectedReply(service);
    const code = failure.$fault && failure.name !== 'Unknown' ? failure.name : undefined;
    throw new KmsError(answered(service, status, code));
  }
}

function unexpectedReply(service: string): KmsError {
  return new KmsError(`the reply is not one that ${service} gives; check its endpoint`);
}
