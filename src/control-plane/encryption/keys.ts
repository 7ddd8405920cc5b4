// The keys that `spec.secretEncryption` names. Each is kept in a Secret of ours for as long as data may be under it,
// so that no edit of the spec, or of a Secret that it refers to, can take one away.
import { randomBytes } from 'node:crypto';
import * as z from 'zod';
import { credentialsKey, credentialsProblem, parseCredentials } from '../../api/aws-credentials.ts';
import { unsupportedEncryption } from '../../api/encryption-validation.ts';
import type { HostedClusterSpec } from '../../api/hosted-cluster.ts';
import { type KmsKey, kmsKey } from '../../api/kms-protocol.ts';
import { labels } from '../../api/names.ts';
import { contentHash } from '../../kube/content-hash.ts';
import { parseJson } from '../../kube/json.ts';
import { manifest, type Secret, secrets } from '../../kube/resources.ts';
import { encodeData, secretValue } from '../../kube/secret-data.ts';
import type { Inputs, Reference, Values } from '../inputs.ts';
import type { FindSecret } from '../keys.ts';

type Spec = Pick<HostedClusterSpec, 'secretEncryption' | 'platform'>;

const encryptionKey = z.union([z.object({ provider: z.literal('aescbc'), secret: z.string() }), kmsKey]);
export type EncryptionKey = z.output<typeof encryptionKey>;

const roles = {
  activeKey: 'aescbc-active',
  backupKey: 'aescbc-backup',
  apiKey: 'key-protect',
  aws: 'aws-kms',
};
const field = 'key.json';
const aescbcKeyBytes = 32;

export function encryptionReferences(spec: Spec): Reference[] {
  const { aescbc, kms } = (unsupportedEncryption(spec) ? undefined : spec.secretEncryption) ?? {};
  return [
    ...(['activeKey', 'backupKey'] as const).map((which): Reference => ({
      role: roles[which],
      path: `spec.secretEncryption.aescbc.${which}`,
      kind: 'Secret',
      name: aescbc?.[which]?.name,
      keys: ['key'],
      binary: true,
      problem: lengthProblem,
    })),
    {
      role: roles.aws,
      path: 'spec.secretEncryption.kms.aws.auth.credentials',
      kind: 'Secret',
      name: kms?.aws?.auth.credentials?.name,
      keys: [credentialsKey],
      problem: (values) => credentialsProblem(values[credentialsKey] ?? ''),
    },
    {
      role: roles.apiKey,
      path: 'spec.secretEncryption.kms.ibmcloud.auth.unmanaged.credentials',
      kind: 'Secret',
      name: kms?.ibmcloud?.auth.unmanaged?.credentials.name,
      keys: ['iam_apikey'],
      problem: ({ iam_apikey: key = '' }) =>
        /^\S+$/.test(key.trim()) ? undefined : 'must hold an API key, and nothing else, in "iam_apikey".',
    },
  ];
}

function lengthProblem({ key = '' }: Values): string | undefined {
  const length = Buffer.byteLength(key, 'base64');
  return length === aescbcKeyBytes
    ? undefined
    : `holds ${length} bytes in "key", and must hold ${aescbcKeyBytes} raw ones. Make them with: head -c ${aescbcKeyBytes} /dev/urandom`;
}

/** The one that is to encrypt comes first. The rest only decrypt. */
export function wantedKeys(spec: Spec, inputs: Inputs): EncryptionKey[] {
  const { aescbc, kms } = (unsupportedEncryption(spec) ? undefined : spec.secretEncryption) ?? {};
  if (aescbc) {
    return [roles.activeKey, roles.backupKey]
      .flatMap((role) => inputs[role]?.values.key ?? [])
      .map((secret) => ({ provider: 'aescbc', secret }));
  }
  const { aws, ibmcloud } = kms ?? {};
  if (aws) {
    const endpointOf = (service: string): string | undefined =>
      spec.platform.aws?.serviceEndpoints?.find(({ name }) => name === service)?.url;
    const file = inputs[roles.aws]?.values[credentialsKey];
    return [aws.activeKey, aws.backupKey ?? []].flat().map(({ arn }) => ({
      provider: 'AWS',
      arn,
      region: aws.region,
      ...(file ? { credentials: parseCredentials(file) } : { roleARN: aws.auth.awsKms }),
      endpoint: aws.endpoint || endpointOf('kms'),
      stsEndpoint: aws.stsEndpoint || endpointOf('sts'),
    }));
  }
  const apiKey = inputs[roles.apiKey]?.values.iam_apikey?.trim() ?? '';
  return (ibmcloud?.keyList ?? [])
    .toSorted((a, b) => b.keyVersion - a.keyVersion)
    .map(({ crkID, instanceID, correlationID, url }) => ({
      provider: 'IBMCloud',
      crkID,
      instanceID,
      correlationID,
      url,
      iamURL: ibmcloud?.iamURL || undefined,
      apiKey,
    }));
}

/** Stored values carry this name. It depends on the key alone, and not on how that is reached. */
export function nameOf(key: EncryptionKey): string {
  const identity = key.provider === 'aescbc' ? key.secret : key.provider === 'AWS' ? key.arn : key.crkID;
  return `${key.provider.toLowerCase()}-${contentHash(identity, 16)}`;
}

export function isKms(key: EncryptionKey): key is KmsKey {
  return key.provider !== 'aescbc';
}

export function isKmsName(name: string): boolean {
  return /^(aws|ibmcloud)-/.test(name);
}

export function keySecretName(name: string): string {
  return `encryption-key-${name}`;
}

export function keySecret(key: EncryptionKey): Secret {
  const name = nameOf(key);
  return manifest(secrets, {
    metadata: { name: keySecretName(name), labels: { [labels.encryptionKey]: name } },
    data: encodeData({ [field]: JSON.stringify(key) }),
  });
}

/** Undefined if its Secret is gone, or holds something else. */
export function storedKey(find: FindSecret, name: string): EncryptionKey | undefined {
  const key = encryptionKey.safeParse(parseJson(secretValue(find(keySecretName(name)), field) ?? '')).data;
  return key && nameOf(key) === name ? key : undefined;
}

/** What `activeKey` refers to, with a new key. */
export function newAescbcKey(metadata: Secret['metadata']): Secret {
  return manifest(secrets, { metadata, data: { key: randomBytes(aescbcKeyBytes).toString('base64') } });
}
