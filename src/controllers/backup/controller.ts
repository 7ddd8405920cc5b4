import { backupCondition } from '../../api/backup.ts';
import { findCondition, no, unknown, type Verdict } from '../../api/conditions.ts';
import { activityVerdict, haltOf } from '../../api/halt.ts';
import { type HostedCluster, hostedClusters } from '../../api/hosted-cluster.ts';
import { readSchedule } from '../../api/schedule.ts';
import { hasData } from '../../backup/collect.ts';
import type { Controller, Result } from '../../kube/controller.ts';
import { messageOf } from '../../kube/errors.ts';
import { keyOf, refOf } from '../../kube/keys.ts';
import { backoffMs } from '../../kube/waiting.ts';
import type { Context } from '../context.ts';
import { controllerOf } from '../controller-of.ts';
import { controlPlaneFor } from '../lookup.ts';
import { writeStatus } from '../status.ts';
import { backUp } from './back-up.ts';

const fieldManager = 'hypershift-backup';
const longestWaitMs = 60 * 60_000;

interface Failure {
  count: number;
  retryAt: number;
  /** A new spec is tried at once. */
  generation: number | undefined;
}

/** Serves `spec.backup`. A time that was missed is made up for once. */
export function backupController(context: Context): Controller {
  const { caches, userObjects } = context;
  const failures = new Map<string, Failure>();
  const controller = controllerOf(context, {
    name: 'backup',
    // Each holds a part in memory and loads an etcd, and a fleet's schedules tend to name the same minute.
    workers: 4,
    timeoutMs: 2 * 60 * 60_000,
    reconcile: async (key, current) => {
      const cluster = caches.clusters.get(refOf(key));
      if (!cluster?.spec.backup) failures.delete(key);
      if (!cluster || cluster.metadata.deletionTimestamp) return undefined;
      return reconcile(current, cluster, {
        failures,
        report: (verdict) => report(context, key, verdict),
      });
    },
  });
  caches.clusters.onChange((cluster, previous) => {
    if (cluster.spec.backup ?? previous?.spec.backup ?? findCondition(cluster, backupCondition))
      controller.enqueue(keyOf(cluster.metadata));
  });
  userObjects.on('change', ({ metadata: { namespace, name } }) => {
    for (const {
      metadata,
      spec: { backup },
    } of caches.clusters.list(namespace)) {
      const isUsed = name === backup?.encryptionKey.name || name === backup?.s3.credentials.name;
      if (isUsed && failures.delete(keyOf(metadata))) controller.enqueue(keyOf(metadata));
    }
  });
  return controller;
}

/** With the operator's own signal, so that a backup that ran out of time can say so. */
async function report(context: Context, key: string, verdict: Verdict | undefined): Promise<void> {
  const { caches, client, signal } = context;
  const cluster = caches.clusters.get(refOf(key));
  if (cluster && verdict)
    await writeStatus(context, caches.clusters, cluster, { conditions: [verdict] }, fieldManager);
  else if (cluster && findCondition(cluster, backupCondition)) {
    const {
      apiVersion,
      kind,
      metadata: { name, namespace },
    } = cluster;
    const nothing = { apiVersion, kind, metadata: { name, namespace }, status: {} };
    await client.apply(hostedClusters, nothing, { subresource: 'status', fieldManager, signal });
  }
}

async function reconcile(
  context: Context,
  cluster: HostedCluster,
  { failures, report: say }: { failures: Map<string, Failure>; report: (verdict?: Verdict) => Promise<void> },
): Promise<Result> {
  const {
    metadata,
    spec: { backup },
    status,
  } = cluster;
  const key = keyOf(metadata);
  const schedule = backup && readSchedule(backup.schedule, backup.timeZone);
  if (!backup || typeof schedule !== 'object') {
    await say(
      schedule && typeof schedule === 'string'
        ? no(backupCondition, 'InvalidConfiguration', `spec.backup.schedule: ${schedule}`)
        : undefined,
    );
    return undefined;
  }
  const controlPlane = controlPlaneFor(context.caches, cluster);
  if (haltOf(cluster) || !controlPlane?.status?.initialized || !hasData(controlPlane)) {
    const why = haltOf(cluster) ? activityVerdict(cluster).message : 'The control plane has not run yet';
    await say(unknown(backupCondition, 'Waiting', why));
    return undefined;
  }

  const served = status?.backup?.lastScheduleTime;
  const failure = failures.get(key);
  const verdict = findCondition(cluster, backupCondition);
  // Only a backup shows that what was wrong has been put right.
  const isOwed = !served || verdict?.status !== 'True';
  const dueAt =
    failure && failure.generation === metadata.generation
      ? failure.retryAt
      : isOwed
        ? 0
        : schedule.after(Date.parse(served));
  if (dueAt > Date.now()) return { requeueAfterMs: Math.min(dueAt - Date.now(), longestWaitMs) };

  try {
    await say(await backUp(context, cluster, backup));
    failures.delete(key);
  } catch (error) {
    const count = (failure?.count ?? 0) + 1;
    const retryAt = Date.now() + backoffMs(count, 30_000, 15 * 60_000);
    failures.set(key, { count, retryAt, generation: metadata.generation });
    context.events.record(cluster, 'Warning', 'BackupFailed', messageOf(error));
    await say(no(backupCondition, 'BackupFailed', messageOf(error)));
  }
  return { requeueAfterMs: 0 };
}
