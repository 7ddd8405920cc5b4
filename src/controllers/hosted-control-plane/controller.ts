import { isDeepStrictEqual } from 'node:util';
import type { HostedControlPlane } from '../../api/hosted-control-plane.ts';
import { untilPauseEnds } from '../../api/pause.ts';
import { publicationOf } from '../../control-plane/control-plane.ts';
import { endpointsOf } from '../../control-plane/publishing.ts';
import { sharedRouter } from '../../control-plane/shared-router.ts';
import { Controller, type Result } from '../../kube/controller.ts';
import { appliedCaches } from '../caches.ts';
import type { Context } from '../context.ts';
import { isHeld } from '../hold.ts';
import { controlPlaneIn } from '../lookup.ts';
import { writeStatus } from '../status.ts';
import { failureOf } from '../verdicts.ts';
import { ensureKeys, findKeyLosses } from './keys.ts';
import { observe } from './observation.ts';
import { publish } from './publishing.ts';
import { applyControlPlane } from './rollout.ts';
import { followSpec, storedRecord } from './state.ts';
import { controlPlaneReport, type Facts } from './status.ts';
import { ensureVolumes, findVolumeLosses } from './volumes.ts';
import { followZones, onNodesChange } from './zones.ts';

// Certificates fall due with no event to say so.
const renewalCheckMs = 6 * 60 * 60 * 1000;
// A Secret that is restored without our labels is in no cache.
const restoreCheckMs = 10_000;

/** Runs each control plane's pods. Its key is the control-plane namespace. */
export function hostedControlPlaneController(context: Context): Controller {
  const controller = new Controller({
    name: 'hosted-control-plane',
    log: context.log,
    workers: 16,
    reconcile: async (namespace, signal) => {
      const object = controlPlaneIn(context.caches, namespace);
      return object && reconcile({ ...context, signal }, object);
    },
  });
  const { caches } = context;
  for (const cache of [...appliedCaches(caches), caches.claims, caches.pods]) {
    cache.onChange(({ metadata }) => controller.enqueue(metadata.namespace ?? metadata.name));
  }
  const enqueueAll = (applies: (object: HostedControlPlane) => boolean): void => {
    for (const { metadata } of caches.controlPlanes.list().filter(applies))
      controller.enqueue(metadata.namespace ?? '');
  };
  for (const cache of [caches.services, caches.deployments]) {
    cache.onChange(({ metadata }) => {
      if (metadata.namespace === sharedRouter.namespace)
        enqueueAll(({ status }) => status?.state?.router === 'Shared');
    });
  }
  caches.apiEndpoints.onChange(() => enqueueAll(() => true));
  onNodesChange(caches, (namespace) => controller.enqueue(namespace));
  return controller;
}

async function reconcile(context: Context, initial: HostedControlPlane): Promise<Result> {
  let object = initial;
  const stored = storedRecord(object);
  let state = stored.state ?? {};
  const losses = [
    ...(await findKeyLosses(context, object, state)),
    ...(await findVolumeLosses(context, object, state)),
  ];

  const held = isHeld(context, object);

  const report = async (outcome: Pick<Facts, 'applied' | 'error'>): Promise<void> => {
    const status = controlPlaneReport({
      object,
      state,
      held,
      version: stored.version,
      release: context.releases.find(object.metadata.namespace ?? '', state.release ?? ''),
      losses,
      ...outcome,
      ...observe(context.caches, object, state),
    });
    object = await writeStatus(context, context.caches.controlPlanes, object, status);
  };

  let applied = false;
  const converge = async (): Promise<void> => {
    state = followSpec(state, object, context.ownImage);
    // First, because a load balancer takes longest.
    const published = await publish(context, object, state);
    state = followZones(context.caches, object, published.state);
    state = { ...state, keys: await ensureKeys(context, object, state) };
    state = await ensureVolumes(context, object, state);
    // Nothing is used before it is on record.
    if (!isDeepStrictEqual(state, initial.status?.state)) await report({ applied, error: undefined });
    // Certificates need the addresses.
    if (endpointsOf(publicationOf(object, state))) applied = await applyControlPlane(context, object);
    if (published.failure) throw published.failure;
  };

  const error = held || losses.length > 0 ? undefined : await failureOf(converge());
  await report({ applied, error });
  if (error) throw error;
  return { requeueAfterMs: untilPauseEnds(object.spec, losses.length > 0 ? restoreCheckMs : renewalCheckMs) };
}
