import { isDeepStrictEqual } from 'node:util';
import { isTrue } from '../../api/conditions.ts';
import { isPaused } from '../../api/halt.ts';
import type { HostedCluster } from '../../api/hosted-cluster.ts';
import type { HostedControlPlane } from '../../api/hosted-control-plane.ts';
import { annotations, controlPlaneNamespace } from '../../api/names.ts';
import { measuresUse, sleepSettings } from '../../api/sleep-settings.ts';
import { isStopped, validSleepCondition } from '../../api/sleep.ts';
import { contentHash } from '../../kube/content-hash.ts';
import type { Controller, Result } from '../../kube/controller.ts';
import { decided, idleLimitMs, nextScheduledTime, nextWish } from '../../sleep/wish.ts';
import type { Context } from '../context.ts';
import { controllerOf } from '../controller-of.ts';
import { isHeld } from '../hold.ts';
import { clusterOfObject, controlPlaneIn } from '../lookup.ts';
import { writeStatus } from '../status.ts';
import { validity } from '../verdicts.ts';
import { checkIdleness, wasUsedSince } from './idleness.ts';

const longestWaitMs = 60 * 60 * 1000;
const drowsyCheckMs = 5000;

/** Decides whether each cluster should be asleep. Other controllers carry that out. Its key is the control-plane namespace. */
export function sleepController(context: Context): Controller {
  const { activator, caches } = context;
  const askedFor = new Set<string>();
  const controller = controllerOf(context, {
    name: 'sleep',
    workers: 256,
    reconcile: async (namespace, current) => {
      const connected = askedFor.delete(namespace);
      const object = controlPlaneIn(caches, namespace);
      try {
        return object && (await reconcile(current, object, connected));
      } catch (error) {
        if (connected) askedFor.add(namespace);
        throw error;
      }
    },
  });
  activator.on('connection', (namespace) => {
    askedFor.add(namespace);
    controller.enqueue(namespace);
  });
  const relevant = (object: HostedCluster | HostedControlPlane | undefined): unknown => [
    object?.metadata.generation,
    object?.metadata.annotations?.[annotations.sleepRequest],
    ['Available', 'ReconciliationActive'].map((type) => isTrue(object, type)),
  ];
  caches.controlPlanes.onChange((object, previous) => {
    if (!isDeepStrictEqual(relevant(object), relevant(previous)))
      controller.enqueue(object.metadata.namespace ?? '');
  });
  caches.clusters.onChange((cluster, previous) => {
    if (!isDeepStrictEqual(relevant(cluster), relevant(previous)))
      controller.enqueue(controlPlaneNamespace(cluster.metadata));
  });
  return controller;
}

async function reconcile(context: Context, object: HostedControlPlane, isAskedFor: boolean): Promise<Result> {
  const { caches, events } = context;
  const cluster = clusterOfObject(caches, object);
  if (!cluster || cluster.metadata.deletionTimestamp || isPaused(cluster)) return undefined;
  const { metadata, spec } = cluster;
  const previous = object.status?.sleep ?? cluster.status?.sleep;
  const request = metadata.annotations?.[annotations.sleepRequest];
  // An earlier operator ignored spec.sleep, so it counts only once this one has taken over.
  if (!previous && (!(spec.sleep ?? request) || isHeld(context, object))) return undefined;

  // Falling asleep can take long, and a user who returns meanwhile wants the machines back.
  const isDrowsy = measuresUse(spec) && !isStopped(object.status?.state);
  const connected =
    isAskedFor ||
    (isDrowsy &&
      previous?.asleep === true &&
      (await wasUsedSince(context, object.metadata.namespace ?? '', Date.parse(previous.since))));
  const [settings, now] = [sleepSettings(spec), Date.now()];
  const schedulesID = contentHash(spec.sleep?.schedules ?? [], 8);
  const { obstacle: _, ...wish } = nextWish(previous, { settings, schedulesID, request, connected, now });
  const limitMs = measuresUse(spec) && isTrue(object, 'Available') ? idleLimitMs(wish, settings) : undefined;
  const mayEvict = spec.sleep?.evictWorkloads === true || wish.returnsTo !== undefined;
  const { checkInMs, obstacle } = limitMs
    ? await checkIdleness(context, object, { limitMs, awakeMs: now - Date.parse(wish.since), mayEvict })
    : { checkInMs: Infinity, obstacle: undefined };
  const sleep = checkInMs === 0 ? decided(wish, true, wish.returnsTo ?? 'Idle', now) : { ...wish, obstacle };

  const conditions = [validity(validSleepCondition, 'InvalidConfiguration', settings.problems)];
  await writeStatus(context, caches.controlPlanes, object, { sleep, conditions }, 'hypershift-sleep');
  if (sleep.asleep !== (previous?.asleep ?? false))
    events.record(cluster, 'Normal', sleep.asleep ? 'FallingAsleep' : 'WakingUp', `Cause: ${sleep.cause}`);
  const waitMs = sleep.asleep && isDrowsy ? drowsyCheckMs : longestWaitMs;
  return { requeueAfterMs: Math.min(checkInMs || Infinity, nextScheduledTime(settings, now) - now, waitMs) };
}
