import { type Verdict, yes } from '../../api/conditions.ts';
import type { HostedControlPlane } from '../../api/hosted-control-plane.ts';
import type { ControlPlane } from '../../control-plane/control-plane.ts';
import { clusterConfigDefinitions, clusterConfigObjects } from '../../guest/cluster-config.ts';
import type { Controller, Result } from '../../kube/controller.ts';
import { crds, isKind } from '../../kube/resources.ts';
import type { Context } from '../context.ts';
import { controllerOf } from '../controller-of.ts';
import { isHeld } from '../hold.ts';
import { controlPlaneIn } from '../lookup.ts';
import { renderingInput } from '../rendering-input.ts';
import { writeStatus } from '../status.ts';
import { Attempts } from './attempts.ts';
import { clusterConfigInput } from './cluster-config-input.ts';
import { goesWithoutSaying, guestConditions, waitingVerdict } from './conditions.ts';
import { failedVerdict, heldVerdict, Keeper, retryAfter, unservedVerdict } from './keeper.ts';
import type { KeptKinds } from './kept-kinds.ts';

const type = guestConditions.described;
const manager = 'hypershift-cluster-config';

/** Keeps the `config.openshift.io` objects in each hosted cluster. Its key is the control-plane namespace. */
export function clusterConfigController(context: Context): Controller {
  const controller: Controller = controllerOf(context, {
    name: 'guest-cluster-config',
    workers: 256,
    restMs: 250,
    reconcile: (namespace, current) => reconcile(current, keeper, namespace),
  });
  const keeper = new Keeper(context, { manager, withStatus: true }, (key) => controller.enqueue(key));
  return controller;
}

async function reconcile(context: Context, keeper: Keeper, namespace: string): Promise<Result> {
  const { caches } = context;
  const object = controlPlaneIn(caches, namespace);
  const controlPlane = object && renderingInput(context, object);
  if (!controlPlane) return undefined;
  const verdict = await judge(context, keeper, object, controlPlane);
  if (goesWithoutSaying(object, verdict)) return undefined;
  const conditions = [verdict];
  return retryAfter(await writeStatus(context, caches.controlPlanes, object, { conditions }, manager), type);
}

async function judge(
  context: Context,
  keeper: Keeper,
  object: HostedControlPlane,
  controlPlane: ControlPlane,
): Promise<Verdict> {
  if (isHeld(context, object)) {
    keeper.release(controlPlane.namespace);
    return heldVerdict(type, object);
  }
  const kinds = keeper.kindsOf(object);
  return kinds ? kinds.round(() => keepApplied(context, kinds, controlPlane)) : waitingVerdict(type);
}

async function keepApplied(
  { log, signal }: Context,
  kinds: KeptKinds,
  controlPlane: ControlPlane,
): Promise<Verdict> {
  const attempts = new Attempts(log.child({ guest: controlPlane.namespace }), signal);
  const unserved: string[] = [];
  for (const object of [
    ...clusterConfigDefinitions(controlPlane.spec.openShiftAPI),
    ...clusterConfigObjects(clusterConfigInput(controlPlane)),
  ]) {
    await attempts.run(`apply ${object.kind} ${object.metadata.name}`, object, async () => {
      const kept = await kinds.find(object, signal);
      if (!kept) return void unserved.push(object.kind);
      // OpenShift's own CRDs are fuller than ours, and an adopted cluster knows its own domains.
      const yields = isKind(crds, object) || controlPlane.spec.adoption !== undefined;
      if (!yields || !(await kept.isAnothers(object.metadata, signal))) await kept.keep(object, signal);
    });
  }
  if (attempts.failures.length > 0) return failedVerdict(type, attempts.failures);
  return unserved.length > 0 ? unservedVerdict(type, unserved) : yes(type);
}
