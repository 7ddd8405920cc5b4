import type * as z from 'zod';
import type { KubeObject } from '../kube/resources.ts';
import { flag, integer, object, options, text } from './fields.ts';
import { timestamp } from './formats.ts';
import { group } from './names.ts';

export const backupCondition = 'EtcdBackupSucceeded';

/** The entry of a Secret that holds the key of backups. */
export const backupKeyField = 'key';

export const backupStatus = options('Its backups.', {
  lastSuccess: object('The newest backup that was written whole, by the schedule or by the CLI.', {
    time: timestamp('The moment whose data it holds.'),
    location: text('Its s3:// URL, or the name of its file.'),
    bytes: integer('Its size.', 0),
  }),
  lastScheduleTime: timestamp('When the schedule was last served.'),
});

export const restoreState = object('The restore that its etcd came from, or is waiting for.', {
  id: text('Tells one restore from another.'),
  revisionBump: text("How far etcd's revision is moved forward."),
  fromURL: flag('Whether the snapshot comes from restoreSnapshotURL, and not from the CLI.').optional(),
  completedAt: timestamp('When etcd first ran on the restored data.').optional(),
});

export type RestoreState = z.output<typeof restoreState>;

export function awaitsSnapshot(state: { restore?: RestoreState | undefined } | undefined): boolean {
  return state?.restore !== undefined && !state.restore.completedAt;
}

/** The ConfigMap in which the CLI gives the operator the state record of a backup. */
export const restoreRecord = { name: 'restore-record', key: 'record.json' };

/** Starts the keys of annotations on a HostedControlPlane. Each keeps etcd running until the time in its value. */
export const etcdHoldPrefix = `etcd-hold.${group}/`;

/** 0 if nothing holds it. */
export function etcdHeldForMs({ metadata }: KubeObject, now: number = Date.now()): number {
  const holds = Object.entries(metadata.annotations ?? {}).filter(([key]) => key.startsWith(etcdHoldPrefix));
  return Math.max(0, ...holds.map(([, until]) => Date.parse(until) - now || 0));
}
