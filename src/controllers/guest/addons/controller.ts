import type { Verdict } from '../../../api/conditions.ts';
import type { HostedControlPlane } from '../../../api/hosted-control-plane.ts';
import type { ControlPlane } from '../../../control-plane/control-plane.ts';
import { clusterConfigObjects } from '../../../guest/cluster-config.ts';
import type { Manifest } from '../../../guest/manifests.ts';
import type { Controller, Result } from '../../../kube/controller.ts';
import type { Context } from '../../context.ts';
import { controllerOf } from '../../controller-of.ts';
import { isHeld } from '../../hold.ts';
import { controlPlaneIn } from '../../lookup.ts';
import { renderingInput } from '../../rendering-input.ts';
import { writeStatus } from '../../status.ts';
import { clusterConfigInput } from '../cluster-config-input.ts';
import { waitingVerdict } from '../conditions.ts';
import { desiredObjects } from '../desired-objects.ts';
import { heldVerdict, Keeper, retryAfter } from '../keeper.ts';
import { readInventory, writeInventory } from './inventory.ts';
import { Readings } from './readings.ts';
import { synchronise } from './synchronise.ts';
import { addonsCondition, invalidVerdict, networkVerdict, noAddons, outcomeVerdict } from './verdicts.ts';

const manager = 'hypershift-addons';

interface Tools extends Context {
  keeper: Keeper;
  readings: Readings;
}

/** Keeps `spec.addons` and the release's network applied in each hosted cluster. Its key is the control-plane namespace. */
export function addonsController(context: Context): Controller {
  const controller: Controller = controllerOf(context, {
    name: 'guest-addons',
    workers: 256,
    // Also the pace of a quarrel with a controller in the hosted cluster that wants another value.
    restMs: 500,
    reconcile: (namespace, current) => reconcile({ ...current, keeper, readings }, namespace),
  });
  const keeper = new Keeper(context, { manager }, (namespace) => controller.enqueue(namespace));
  const readings = new Readings();
  return controller;
}

async function reconcile(tools: Tools, namespace: string): Promise<Result> {
  const { caches, readings, signal } = tools;
  const object = controlPlaneIn(caches, namespace);
  if (!object) readings.forget(namespace);
  const controlPlane = object && renderingInput(tools, object);
  if (!controlPlane) return undefined;

  const reading = await readings.of(controlPlane, signal);
  const applied =
    'problem' in reading
      ? invalidVerdict(reading.problem)
      : await keepApplied(tools, object, controlPlane, reading.manifests);
  const conditions = [applied, networkVerdict(controlPlane, reading)];
  const written = await writeStatus(tools, caches.controlPlanes, object, { conditions }, manager);
  return retryAfter(written, addonsCondition);
}

async function keepApplied(
  tools: Tools,
  object: HostedControlPlane,
  controlPlane: ControlPlane,
  manifests: Manifest[],
): Promise<Verdict> {
  const { caches, keeper, log, signal } = tools;
  const { namespace } = controlPlane;
  const inventory = readInventory(tools, namespace);
  const isIdle = manifests.length + inventory.length === 0;
  if (isIdle || isHeld(tools, object)) {
    keeper.release(namespace);
    return isIdle ? noAddons : heldVerdict(addonsCondition, object);
  }
  const kinds = keeper.kindsOf(object);
  if (!kinds) return waitingVerdict(addonsCondition);

  const outcome = await kinds.round(() =>
    synchronise({
      kinds,
      manifests,
      inventory,
      record: (objects) => writeInventory(tools, controlPlane, objects),
      reserved: [
        ...desiredObjects(caches, controlPlane),
        ...clusterConfigObjects(clusterConfigInput(controlPlane)),
      ],
      log: log.child({ guest: namespace }),
      signal,
    }),
  );
  return outcomeVerdict(outcome);
}
