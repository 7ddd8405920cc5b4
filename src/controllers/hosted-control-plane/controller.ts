import { isDeepStrictEqual } from 'node:util';
import type { HostedControlPlane } from '../../api/hosted-control-plane.ts';
import { untilPauseEnds } from '../../api/pause.ts';
import { sharedRouter } from '../../control-plane/shared-router.ts';
import type { Controller, Result } from '../../kube/controller.ts';
import type { KubeObject } from '../../kube/resources.ts';
import { appliedCaches } from '../caches.ts';
import type { Context } from '../context.ts';
import { controllerOf } from '../controller-of.ts';
import { isHeld } from '../hold.ts';
import { controlPlaneIn } from '../lookup.ts';
import { writeStatus } from '../status.ts';
import { failureOf } from '../verdicts.ts';
import { certificateVerdict } from './certificates.ts';
import { converge, type Work } from './converge.ts';
import { depart } from './departure.ts';
import { asleepVerdicts, downVerdict, mustStartToGo, onDormancyChange, untilRunChanges } from './dormancy.ts';
import { findEncryptionLosses } from './encryption.ts';
import { findKeyLosses } from './keys.ts';
import { observe } from './observation.ts';
import { isNew, storedRecord } from './state.ts';
import { controlPlaneReport } from './status.ts';
import { findVolumeLosses } from './volumes.ts';
import { onNodesChange } from './zones.ts';

const idleCheckMs = 6 * 60 * 60 * 1000;
// A Secret that is restored without our labels is in no cache.
const restoreCheckMs = 10_000;

/** Runs each control plane's pods. Its key is the control-plane namespace. */
export function hostedControlPlaneController(context: Context): Controller {
  const controller = controllerOf(context, {
    name: 'hosted-control-plane',
    workers: 16,
    reconcile: async (namespace, current) => {
      const object = controlPlaneIn(context.caches, namespace);
      // The watch on supplied certificates.
      if (!object && context.caches.clusters.list(namespace).length === 0)
        context.userObjects.release(namespace);
      return object && reconcile(current, object);
    },
  });
  const { caches } = context;
  const enqueue = ({ metadata: { name, namespace = name } }: KubeObject): void => {
    const object = controlPlaneIn(caches, namespace);
    // A namespace with none is usually about to get a new one.
    if (!object || isNew(object)) controller.enqueueNew(namespace);
    else controller.enqueue(namespace);
  };
  for (const object of caches.controlPlanes.list()) enqueue(object);
  for (const cache of [...appliedCaches(caches), caches.claims, caches.pods]) cache.onLaterChange(enqueue);
  const enqueueAll = (applies: (object: HostedControlPlane) => boolean): void => {
    for (const { metadata } of caches.controlPlanes.list().filter(applies))
      controller.enqueueRoutine(metadata.namespace ?? '');
  };
  for (const cache of [caches.services, caches.deployments]) {
    cache.onLaterChange(({ metadata }) => {
      if (metadata.namespace === sharedRouter.namespace)
        enqueueAll(({ status }) => status?.state?.router === 'Shared');
    });
  }
  context.userObjects.on('change', ({ metadata: { namespace = '' } }) => {
    if (controlPlaneIn(caches, namespace)) controller.enqueue(namespace);
  });
  caches.apiEndpoints.onChange(() => enqueueAll(() => true));
  onNodesChange(caches, (namespace) => controller.enqueueRoutine(namespace));
  onDormancyChange(context, (namespace) => controller.enqueue(namespace));
  return controller;
}

async function reconcile(context: Context, initial: HostedControlPlane): Promise<Result> {
  const { caches, releases } = context;
  const stored = storedRecord(initial);
  const work: Work = { object: initial, state: stored.state ?? {}, applied: false };
  const losses = [
    ...(await findKeyLosses(context, initial, work.state)),
    ...(await findEncryptionLosses(context, initial, work.state)),
    ...(await findVolumeLosses(context, initial, work.state)),
  ];
  const held = isHeld(context, initial) && !mustStartToGo(context, initial);
  let checkInMs = losses.length > 0 ? restoreCheckMs : idleCheckMs;

  const report = async (error?: Error): Promise<void> => {
    const { object, state, applied } = work;
    const { verdict, holdsForMs } = certificateVerdict(caches, object, work.certificateProblems);
    const graceMs = Date.parse(state.rotation?.proceedAt ?? '') - Date.now();
    checkInMs = Math.min(
      checkInMs,
      holdsForMs,
      graceMs >= 0 ? graceMs + 1 : Infinity,
      untilRunChanges(object, state),
    );
    const status = controlPlaneReport({
      object,
      state,
      held,
      version: stored.version,
      release: releases.find(object.metadata.namespace ?? '', state.release ?? ''),
      losses,
      applied,
      error,
      certificates: verdict,
      down: downVerdict(object, state),
      sleep: asleepVerdicts(context, object, state),
      ...observe(caches, object, state),
    });
    work.object = await writeStatus(context, caches.controlPlanes, object, status);
  };
  const record = async (): Promise<void> => {
    if (!isDeepStrictEqual(work.state, initial.status?.state)) await report();
  };

  const act = async (): Promise<void> => {
    if (initial.spec.departure) await depart(context, initial, work.state);
    else if (!held && losses.length === 0) await converge(context, work, record);
  };
  const error = await failureOf(act());
  await report(error);
  if (error) throw error;
  return { requeueAfterMs: untilPauseEnds(initial.spec, checkInMs) };
}
