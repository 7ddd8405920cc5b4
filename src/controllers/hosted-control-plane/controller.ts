import { isDeepStrictEqual } from 'node:util';
import type { HostedControlPlane } from '../../api/hosted-control-plane.ts';
import { Controller, type Result } from '../../kube/controller.ts';
import type { Informer } from '../../kube/informer.ts';
import type { Context } from '../context.ts';
import { controlPlaneIn } from '../lookup.ts';
import { writeStatus } from '../status.ts';
import { failureOf } from '../verdicts.ts';
import { ensureDurable, findLosses, recordVolume } from './durable.ts';
import { observe } from './observation.ts';
import { applyControlPlane, publish } from './rollout.ts';
import { startingRecord } from './state.ts';
import { controlPlaneReport } from './status.ts';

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
  const {
    clusters: _clusters,
    pools: _pools,
    machines: _machines,
    namespaces,
    ...inNamespace
  } = context.caches;
  namespaces.onChange(({ metadata }) => controller.enqueue(metadata.name));
  for (const cache of Object.values<Pick<Informer, 'onChange'>>(inNamespace)) {
    cache.onChange(({ metadata }) => controller.enqueue(metadata.namespace ?? ''));
  }
  return controller;
}

async function reconcile(context: Context, initial: HostedControlPlane): Promise<Result> {
  let object = initial;
  const record = startingRecord(object, context.ownImage);
  const losses = await findLosses(context, object, record.state);

  const report = async (error?: Error): Promise<void> => {
    const status = controlPlaneReport({
      object,
      ...record,
      losses,
      error,
      ...observe(context.caches, object),
    });
    object = await writeStatus(context, context.caches.controlPlanes, object, status);
  };

  const converge = async (): Promise<void> => {
    const keys = await ensureDurable(context, object, record.state);
    record.state = { ...record.state, keys };
    record.state = { ...record.state, nodePorts: await publish(context, object, record.state) };
    record.state = recordVolume(context.caches, object, record.state);
    // Nothing is used before it is on record.
    if (!isDeepStrictEqual(record.state, initial.status?.state)) await report();
    await applyControlPlane(context, object);
  };

  const error = losses.length > 0 ? undefined : await failureOf(converge());
  await report(error);
  if (error) throw error;
  return { requeueAfterMs: losses.length > 0 ? restoreCheckMs : renewalCheckMs };
}
