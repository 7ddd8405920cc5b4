import { hostedClusters } from '../../api/hosted-cluster.ts';
import type { Bucket, BucketAccess } from '../../backup/bucket.ts';
import { accessOfSpec, type BackupSpec, keyOfSpec } from '../../backup/settings.ts';
import { keyOf } from '../../kube/keys.ts';
import type { ObjectRef } from '../../kube/resources.ts';
import type { Management } from '../management-cluster.ts';
import { readKeyFile } from './file.ts';
import type { PlaceFlags } from './options.ts';

// Where backups are and what opens them: the flags, or else the cluster's spec.backup.

async function specOf(management: Management, cluster: ObjectRef, instead: string): Promise<BackupSpec> {
  const live = await management.client.get(hostedClusters, cluster, { signal: management.signal });
  if (live?.spec.backup) return live.spec.backup;
  throw new Error(
    `${live ? `${keyOf(cluster)} has no spec.backup` : `there is no HostedCluster ${keyOf(cluster)} to take spec.backup from`}, so give ${instead}`,
  );
}

export async function keyFor(management: Management, flags: PlaceFlags): Promise<Buffer> {
  const { name, namespace, keyFile } = flags;
  if (keyFile !== undefined) return readKeyFile(keyFile);
  if (!name) throw new Error('give --key-file, or the --name of a cluster whose spec.backup has the key');
  return keyOfSpec(management, namespace, await specOf(management, { name, namespace }, '--key-file'));
}

export async function bucketFor(
  management: Management,
  flags: PlaceFlags,
  cluster: ObjectRef,
): Promise<Bucket> {
  if (flags.bucket !== undefined) return bucketOfFlags(flags, cluster, management.signal);
  const { prefix, region, endpoint, awsCreds } = flags;
  if (prefix ?? region ?? endpoint ?? awsCreds)
    throw new Error('--prefix, --region, --endpoint and --aws-creds need --bucket');
  const spec = await specOf(management, cluster, '--bucket or --file');
  return open(await accessOfSpec(management, cluster.namespace, spec), cluster, management.signal);
}

/** It needs no management cluster. */
export async function bucketOfFlags(
  flags: PlaceFlags,
  cluster: ObjectRef,
  signal: AbortSignal,
): Promise<Bucket> {
  const { bucket = '', prefix, region, endpoint, awsCreds, namespace } = flags;
  const { openAccount } = await import('../aws/account.ts');
  const { credentials, identity, ca } = (await openAccount({ namespace, awsCreds }, signal)).access;
  return open({ bucket, prefix, region, endpoint, credentials, identity, ca }, cluster, signal);
}

async function open(access: BucketAccess, cluster: ObjectRef, signal: AbortSignal): Promise<Bucket> {
  return new (await import('../../backup/bucket.ts')).Bucket(access, cluster, signal);
}
