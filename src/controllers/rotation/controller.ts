import type { HostedControlPlane } from '../../api/hosted-control-plane.ts';
import { checkID, type Rotation, type RotationKind, type RotationStage } from '../../api/rotation.ts';
import { type FindSecret, serviceAccountFields, serviceAccountKey } from '../../control-plane/keys.ts';
import type { Client } from '../../kube/client.ts';
import type { Controller, Result } from '../../kube/controller.ts';
import { secretValue } from '../../kube/secret-data.ts';
import type { Context } from '../context.ts';
import { controllerOf } from '../controller-of.ts';
import { briefly } from '../guest/conditions.ts';
import { isHeld } from '../hold.ts';
import { awaitsPublishing } from '../hosted-control-plane/published-keys.ts';
import { controlPlaneIn, secretsIn } from '../lookup.ts';
import { renderingInput } from '../rendering-input.ts';
import { writeStatus } from '../status.ts';
import { laggingDaemons, laggingNodes } from './laggards.ts';
import { reissueLegacyTokens } from './legacy-tokens.ts';
import { awaitRootBundle, dropFromAggregation } from './published-trust.ts';

const retryMs = 2000;

type Chore = (client: Client, find: FindSecret, signal: AbortSignal) => Promise<string | undefined>;
const chores: Record<RotationKind, Partial<Record<RotationStage, Chore>>> = {
  ca: { TrustBoth: awaitRootBundle, DropOld: dropFromAggregation },
  serviceAccountKey: { UpdateNodes: reissueLegacyTokens },
};

/** Finds out whether a hosted cluster has followed a stage of a rotation. Its key is the control-plane namespace. */
export function rotationController(context: Context): Controller {
  const { caches, guests } = context;
  const controller = controllerOf(context, {
    name: 'rotation',
    workers: 256,
    restMs: 200,
    reconcile: async (namespace, current) => {
      const object = controlPlaneIn(caches, namespace);
      return object && !isHeld(context, object) ? reconcile(current, object) : undefined;
    },
  });
  const enqueue = (namespace: string): void => controller.enqueue(namespace);
  caches.controlPlanes.onChange(({ metadata }) => enqueue(metadata.namespace ?? ''));
  guests.on('nodes', enqueue).on('objects', enqueue);
  return controller;
}

async function reconcile(context: Context, object: HostedControlPlane): Promise<Result> {
  const rotation = object.status?.state?.rotation;
  // Only then do the Secrets, which the nodes are compared with, speak of this stage.
  const rotationCheck = rotation?.rolledOutAt
    ? { of: checkID(rotation), waitingFor: await obstacle(context, object, rotation) }
    : undefined;
  await writeStatus(
    context,
    context.caches.controlPlanes,
    object,
    { rotationCheck, conditions: [] },
    'hypershift-rotation',
  );
  return rotationCheck?.waitingFor ? { requeueAfterMs: retryMs } : undefined;
}

async function obstacle(
  context: Context,
  object: HostedControlPlane,
  rotation: Rotation,
): Promise<string | undefined> {
  const { caches, guests, signal } = context;
  const find = secretsIn(caches, object.metadata.namespace ?? '');
  const trusted = secretValue(find(serviceAccountKey), serviceAccountFields.bundle);
  if (awaitsPublishing(object.status?.publishedKeyIDs, trusted))
    return 'the new key to be published at the issuer (see ValidOIDCConfiguration)';
  const controlPlane = renderingInput(context, object);
  const guest = controlPlane && guests.withNodes(controlPlane.namespace);
  if (!guest) return "the hosted cluster's API server";
  const lagging = laggingNodes(guest, controlPlane, find) ?? laggingDaemons(caches, guest, controlPlane);
  return (
    lagging ??
    chores[rotation.kind]
      [rotation.stage]?.(guest.client, find, signal)
      .catch((error: unknown) => `the hosted cluster's API server, which refuses a step (${briefly(error)})`)
  );
}
