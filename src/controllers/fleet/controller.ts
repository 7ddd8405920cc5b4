import { no, yes } from '../../api/conditions.ts';
import { admissionPatch, rolloutSwitch, standings, upToDate, type Standing } from '../../api/fleet.ts';
import type { HostedCluster } from '../../api/hosted-cluster.ts';
import { type HostedControlPlane, hostedControlPlanes } from '../../api/hosted-control-plane.ts';
import type { Controller, Result } from '../../kube/controller.ts';
import { keyOf, refOf } from '../../kube/keys.ts';
import type { Context } from '../context.ts';
import { controllerOf } from '../controller-of.ts';
import { clusterKeyOf, controlPlaneFor } from '../lookup.ts';
import { writeStatus } from '../status.ts';
import { failureOf } from '../verdicts.ts';
import { memberOf } from './member.ts';
import { isSettled, planRollout } from './plan.ts';

// A cluster's key has a slash.
const wholeFleet = 'fleet';
const defaultBatchSize = 5;
const defaultTimeoutMs = 15 * 60 * 1000;
// No event says that a batch's time is up.
const recheckMs = 5000;

const messages: Record<Standing, string> = {
  current: '',
  rolling: 'The new operator is being rolled out to this cluster',
  failed:
    'It is not rolled out and healthy under the new operator, so the rollout has stopped. Mend it, install another operator, or run: hypershift rollout resume --skip-failed',
  skipped: 'It is not rolled out and healthy under the new operator, and the rollout has been told to go on',
  waiting: 'It runs as the earlier operator left it, until its batch or its own next change',
  paused: 'The rollout of the new operator is paused. To go on, run: hypershift rollout resume',
  stopped: 'The rollout of the new operator has stopped at another cluster. See: hypershift rollout status',
  unfit: 'The rollout of the new operator passes over a cluster while it is paused, invalid or unhealthy',
};

/**
 * Lets a new operator take over the clusters in batches. Each step of a rollout depends on the whole fleet. Between
 * rollouts, a cluster that changes is looked at alone.
 */
export function fleetController(context: Context): Controller {
  const { caches, guests } = context;
  let underWay = true;
  const controller = controllerOf(context, {
    name: 'fleet',
    workers: 1,
    restMs: 250,
    reconcile: async (key, current) => {
      if (key !== wholeFleet) {
        if (underWay || !(await reportIfCurrent(current, key))) controller.enqueue(wholeFleet);
        return undefined;
      }
      underWay = true;
      const result = await reconcile(current);
      underWay = result !== undefined;
      return result;
    },
  });
  const enqueue = (key = wholeFleet): void => controller.enqueue(underWay ? wholeFleet : key);
  caches.clusters.onChange(({ metadata }) => enqueue(keyOf(metadata)));
  caches.controlPlanes.onChange((object) => enqueue(clusterKeyOf(object)));
  caches.configMaps.onChange(({ metadata }) => metadata.name === rolloutSwitch && enqueue());
  guests.on('objects', () => underWay && enqueue());
  return controller;
}

function liveControlPlane({ caches }: Context, cluster: HostedCluster): HostedControlPlane | undefined {
  return cluster.metadata.deletionTimestamp ? undefined : controlPlaneFor(caches, cluster);
}

/** False if the cluster needs a rollout, or has a part in one. */
async function reportIfCurrent(context: Context, key: string): Promise<boolean> {
  const cluster = context.caches.clusters.get(refOf(key));
  const controlPlane = cluster && liveControlPlane(context, cluster);
  if (!cluster || !controlPlane) return true;
  if (!isSettled(memberOf(context, cluster, controlPlane))) return false;
  await report(context, cluster, 'current');
  return true;
}

async function reconcile(context: Context): Promise<Result> {
  const { caches, client, log, revision, signal } = context;
  const fleet = caches.clusters.list().flatMap((cluster) => {
    const controlPlane = liveControlPlane(context, cluster);
    return controlPlane ? [{ key: keyOf(cluster.metadata), cluster, controlPlane }] : [];
  });
  const pace = {
    paused:
      caches.configMaps.get({ namespace: context.namespace, name: rolloutSwitch })?.data?.paused === 'true',
    batchSize: context.rolloutBatchSize ?? defaultBatchSize,
    timeoutMs: context.rolloutTimeoutMs ?? defaultTimeoutMs,
  };
  const now = Date.now();
  const members = fleet.map(({ cluster, controlPlane }) => memberOf(context, cluster, controlPlane));
  const plan = planRollout(members, pace, now);

  for (const { key, controlPlane } of fleet) {
    const outcome = plan.done.includes(key) ? 'done' : undefined;
    if (!outcome && !plan.admit.includes(key)) continue;
    const patch = admissionPatch({ operator: revision, time: now, outcome });
    caches.controlPlanes.observe(
      await client.patch(hostedControlPlanes, controlPlane.metadata, patch, { signal }),
    );
    log.info({ cluster: key }, outcome ? 'rolled out' : 'admitted to the rollout');
  }

  let failure: Error | undefined;
  for (const { key, cluster } of fleet) {
    const error = await failureOf(report(context, cluster, plan.standings.get(key) ?? 'current'));
    failure ??= error;
  }
  if (failure) throw failure;
  const done = [...plan.standings.values()].every((standing) => standing === 'current');
  return done ? undefined : { requeueAfterMs: recheckMs };
}

function report(context: Context, cluster: HostedCluster, standing: Standing): Promise<unknown> {
  const verdict =
    standing === 'current' ? yes(upToDate) : no(upToDate, standings[standing], messages[standing]);
  return writeStatus(
    context,
    context.caches.clusters,
    cluster,
    { conditions: [verdict] },
    'hypershift-fleet',
  );
}
