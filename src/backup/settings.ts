import { credentialsKey, parseCredentials } from '../api/aws-credentials.ts';
import { backupKeyField } from '../api/backup.ts';
import type { HostedClusterSpec } from '../api/hosted-cluster.ts';
import { messageOf } from '../kube/errors.ts';
import { keyOf } from '../kube/keys.ts';
import { type ObjectRef, type Secret, secrets } from '../kube/resources.ts';
import { keyProblem } from '../kube/secret-data.ts';
import { cleanText, decodeText } from '../kube/text-file.ts';
import type { BucketAccess } from './bucket.ts';
import type { Origin } from './etcd-source.ts';
import { backupKey } from './key.ts';

// What `spec.backup` refers to.

export type BackupSpec = NonNullable<HostedClusterSpec['backup']>;

function entryOf<T>(
  secret: Secret | undefined,
  ref: ObjectRef,
  field: string,
  read: (bytes: Buffer) => T,
): T {
  const what = `Secret ${keyOf(ref)}`;
  if (!secret)
    throw new Error(
      `${what} does not exist. Create it with: kubectl create secret generic -n ${ref.namespace} ${ref.name} --from-file=${field}=FILE`,
    );
  const problem = keyProblem(secret.data ?? {}, [field]);
  if (problem) throw new Error(`${what} ${problem}`);
  try {
    return read(Buffer.from(secret.data?.[field] ?? '', 'base64'));
  } catch (error) {
    throw new Error(`the entry "${field}" of ${what} ${messageOf(error)}`, { cause: error });
  }
}

export async function keyOfSpec(
  { client, signal }: Pick<Origin, 'client' | 'signal'>,
  namespace: string | undefined,
  { encryptionKey }: BackupSpec,
): Promise<Buffer> {
  const ref = { namespace, name: encryptionKey.name };
  return entryOf(await client.get(secrets, ref, { signal }), ref, backupKeyField, backupKey);
}

export async function accessOfSpec(
  { client, signal }: Pick<Origin, 'client' | 'signal'>,
  namespace: string | undefined,
  { s3 }: BackupSpec,
): Promise<BucketAccess> {
  const ref = { namespace, name: s3.credentials.name };
  const secret = await client.get(secrets, ref, { signal });
  return {
    ...s3,
    identity: `Secret ${keyOf(ref)}`,
    credentials: entryOf(secret, ref, credentialsKey, (bytes) => parseCredentials(decodeText(bytes))),
    ca: secret?.data?.['ca.crt'] && entryOf(secret, ref, 'ca.crt', (bytes) => cleanText(decodeText(bytes))),
  };
}
