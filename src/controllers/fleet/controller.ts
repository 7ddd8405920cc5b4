import { no, yes, type Verdict } from '../../api/conditions.ts';
import { admissionPatch, rolloutSwitch, standings, upToDate, type Standing } from '../../api/fleet.ts';
import { hostedControlPlanes } from '../../api/hosted-control-plane.ts';
import type { Controller, Result } from '../../kube/controller.ts';
import { keyOf } from '../../kube/keys.ts';
import type { Context } from '../context.ts';
import { controllerOf } from '../controller-of.ts';
import { controlPlaneFor } from '../lookup.ts';
import { writeStatus } from '../status.ts';
import { failureOf } from '../verdicts.ts';
import { memberOf } from './member.ts';
import { planRollout } from './plan.ts';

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

/** Lets a new operator take over the clusters in batches. It has one key, since each step depends on them all. */
export function fleetController(context: Context): Controller {
  const { caches, guests } = context;
  let underWay = false;
  const controller = controllerOf(context, {
    name: 'fleet',
    workers: 1,
    restMs: 250,
    reconcile: async (_, current) => {
      const result = await reconcile(current);
      underWay = result !== undefined;
      return result;
    },
  });
  const enqueue = (): void => controller.enqueue('fleet');
  for (const cache of [caches.clusters, caches.controlPlanes]) cache.onChange(enqueue);
  caches.configMaps.onChange(({ metadata }) => metadata.name === rolloutSwitch && enqueue());
  guests.on('objects', () => underWay && enqueue());
  return controller;
}

async function reconcile(context: Context): Promise<Result> {
  const { caches, client, log, revision, signal } = context;
  const fleet = caches.clusters.list().flatMap((cluster) => {
    const controlPlane = !cluster.metadata.deletionTimestamp && controlPlaneFor(caches, cluster);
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
    const conditions = [verdictOf(plan.standings.get(key) ?? 'current')];
    const error = await failureOf(
      writeStatus(context, caches.clusters, cluster, { conditions }, 'hypershift-fleet'),
    );
    failure ??= error;
  }
  if (failure) throw failure;
  const done = [...plan.standings.values()].every((standing) => standing === 'current');
  return done ? undefined : { requeueAfterMs: recheckMs };
}

function verdictOf(standing: Standing): Verdict {
  return standing === 'current' ? yes(upToDate) : no(upToDate, standings[standing], messages[standing]);
}
