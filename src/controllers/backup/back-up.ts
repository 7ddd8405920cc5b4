import { basename } from 'node:path';
import { backupCondition } from '../../api/backup.ts';
import { type Verdict, yes } from '../../api/conditions.ts';
import { timestampOf } from '../../api/formats.ts';
import type { HostedCluster } from '../../api/hosted-cluster.ts';
import type { Origin } from '../../backup/etcd-source.ts';
import { surplus } from '../../backup/names.ts';
import { accessOfSpec, type BackupSpec, keyOfSpec } from '../../backup/settings.ts';
import { recordSuccess, takeBackup } from '../../backup/take.ts';
import { messageOf } from '../../kube/errors.ts';
import type { Context } from '../context.ts';

/** Takes one scheduled backup, and only then removes those that it makes surplus. */
export async function backUp(context: Context, cluster: HostedCluster, backup: BackupSpec): Promise<Verdict> {
  const { caches, client, dialler, events, signal } = context;
  const { metadata, spec } = cluster;
  const lastScheduleTime = timestampOf(new Date());
  const key = await keyOfSpec(context, metadata.namespace, backup);
  const access = await accessOfSpec(context, metadata.namespace, backup);
  const { Bucket } = await import('../../backup/bucket.ts');
  const bucket = new Bucket({ ...access, dialler }, metadata, signal);
  const origin: Origin = {
    client,
    signal,
    reach: ({ status }) => ({ host: status?.podIP ?? '', dialler: context.pods }),
  };

  const lastSuccess = await takeBackup(origin, cluster, key, bucket.sink(cluster, 'scheduled'));
  caches.clusters.observe(await recordSuccess(origin, cluster, { lastSuccess, lastScheduleTime }));
  events.record(cluster, 'Normal', 'BackupSucceeded', `Wrote ${lastSuccess.location}`);

  try {
    const written = basename(lastSuccess.location);
    const old = backup.retention ? surplus(await bucket.list(), written, backup.retention) : [];
    for (const { name } of old) await bucket.delete(name);
  } catch (error) {
    return yes(backupCondition, 'RetentionFailed', `Older backups were not removed: ${messageOf(error)}`);
  }
  return spec.etcd.unmanaged
    ? yes(backupCondition, 'KeysAndSpecsOnly', 'Its etcd is external, and needs a backup of its own')
    : yes(backupCondition);
}
