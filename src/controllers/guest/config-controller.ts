import { isTrue, no, yes, type Verdict } from '../../api/conditions.ts';
import type { HostedControlPlane } from '../../api/hosted-control-plane.ts';
import { pausedForMs } from '../../api/pause.ts';
import { isStopped } from '../../api/sleep.ts';
import { certificates } from '../../control-plane/certificates.ts';
import { kubeApiserver } from '../../control-plane/components/kube-apiserver.ts';
import { readCertificate } from '../../control-plane/credentials.ts';
import { isNarrowed, mutatingWebhooks } from '../../guest/image-policy.ts';
import { bootstrapTokenPrefix } from '../../guest/node-access.ts';
import { tunnelAgentRef } from '../../guest/tunnel-agent.ts';
import type { Connection } from '../../kube/connection.ts';
import type { Controller, Result } from '../../kube/controller.ts';
import { messageOf } from '../../kube/errors.ts';
import { keyOf } from '../../kube/keys.ts';
import { daemonSets, isKind, type KubeObject, type Resource, secrets } from '../../kube/resources.ts';
import type { Caches } from '../caches.ts';
import type { Context } from '../context.ts';
import { controllerOf } from '../controller-of.ts';
import { isTakenOver } from '../hold.ts';
import { isObserved, isRolloutPending } from '../hosted-control-plane/state.ts';
import { controlPlaneIn, secretsIn } from '../lookup.ts';
import { renderingInput } from '../rendering-input.ts';
import { writeStatus } from '../status.ts';
import { apiService } from './api-service.ts';
import {
  briefly,
  goesWithoutSaying,
  guestConditions,
  nodesWaitReason,
  waitingVerdict,
} from './conditions.ts';
import { desiredObjects } from './desired-objects.ts';
import type { Guest } from './guests.ts';

const type = guestConditions.configured;
const retryMs = 10_000;

/** Connects to each hosted cluster and keeps our objects in it. Its key is the control-plane namespace. */
export function guestConfigController(context: Context): Controller {
  const { caches, guests } = context;
  const controller = controllerOf(context, {
    name: 'guest-config',
    // A worker is only a pending request, and clusters that answer slowly must not take them all.
    workers: 256,
    restMs: 100,
    reconcile: (namespace, current) => reconcile(current, namespace),
  });
  for (const cache of [caches.namespaces, caches.controlPlanes])
    cache.onChange(({ metadata }) => controller.enqueue(metadata.namespace ?? metadata.name));
  for (const cache of [caches.secrets, caches.services])
    cache.onLaterChange(({ metadata: { namespace = '' } }) => {
      if (isTrue(controlPlaneIn(caches, namespace), 'KubeAPIServerAvailable')) controller.enqueue(namespace);
    });
  // This cannot wait for its turn: the round in hand may be about to repeat a request, which would wake it.
  caches.controlPlanes.onChange(({ metadata, status }) => {
    if (isStopped(status?.state)) guests.close(metadata.namespace ?? '');
  });
  guests.on('objects', (namespace) => controller.enqueue(namespace));
  return controller;
}

async function reconcile(context: Context, namespace: string): Promise<Result> {
  const { caches, guests } = context;
  const object = controlPlaneIn(caches, namespace);
  const isUp = isTrue(object, 'KubeAPIServerAvailable') && !isStopped(object?.status?.state);
  const connection = isUp && serviceConnection(caches, namespace);
  const controlPlane = object && connection && renderingInput(context, object);
  if (!object || !controlPlane || !connection) {
    guests.close(namespace);
    const verdict = waitingVerdict(type);
    if (object && !goesWithoutSaying(object, verdict)) await report(context, object, verdict);
    return undefined;
  }

  const guest = guests.open(namespace, connection);
  const unsynced = guest.objects.filter(({ synced }) => !synced);
  if (unsynced.length > 0) {
    const failure = unsynced.find(({ lastError }) => lastError !== undefined);
    if (failure) {
      const message = `Cannot list the hosted cluster's ${failure.resource.plural}: ${briefly(failure.lastError)}`;
      await report(context, object, waitingVerdict(type, message));
    }
    return { requeueAfterMs: retryMs };
  }

  const inScope = scopeOf(context, object);
  const desired = desiredObjects(caches, controlPlane, guest).filter(inScope);
  const waiting = new Set(
    nodesWait(object) ? cachedOf(guest, daemonSets).map(({ metadata }) => keyOf(metadata)) : [],
  );
  // Neither kind of agent can talk to the other's server, and the rest of the rollout may need the tunnel.
  if (isApiServerCurrent(object) && agentProgramIn(cachedOf(guest, daemonSets)) !== agentProgramIn(desired))
    waiting.delete(keyOf(tunnelAgentRef));
  const webhooks = cachedOf(guest, mutatingWebhooks).filter(inScope);
  // It fails closed, and an API server that has yet to be replaced has no verifier beside it.
  const isEarly = (each: KubeObject): boolean =>
    isKind(mutatingWebhooks, each) && nodesWait(object) && webhooks.length === 0;
  const isDue = (each: KubeObject): boolean =>
    !isEarly(each) && !(isKind(daemonSets, each) && waiting.has(keyOf(each.metadata)));
  for (const { metadata } of webhooks.filter((each) => guest.applier.hasApplied(each) && isNarrowed(each)))
    await guest.client.delete(mutatingWebhooks, metadata, { uid: metadata.uid, signal: context.signal });
  const verdict = await applyObjects(
    context,
    guest,
    desired.filter(isDue),
    (live) => inScope(live) && isDue(live),
  );
  if (guest.signal.aborted) return undefined;
  const isPartial = verdict.status === 'True' && nodesWait(object);
  await report(
    context,
    object,
    isPartial
      ? yes(type, nodesWaitReason, 'What runs on the nodes follows once the control plane is rolled out')
      : verdict,
  );
  return verdict.status === 'True' ? undefined : { requeueAfterMs: retryMs };
}

/** A pause holds everything. A cluster that only waits for a rollout must still let new nodes join. */
function scopeOf(context: Context, object: HostedControlPlane): (object: KubeObject) => boolean {
  if (pausedForMs(object.spec) > 0) return () => false;
  if (isTakenOver(context, object)) return () => true;
  return (each) => isKind(secrets, each) && each.metadata.name.startsWith(bootstrapTokenPrefix);
}

/** An image that the control plane cannot run would take down the network and the tunnel of a node as well. */
function nodesWait(object: HostedControlPlane): boolean {
  return object.status?.initialized === true && isRolloutPending(object);
}

function isApiServerCurrent(object: HostedControlPlane): boolean {
  const { ready = false } = object.status?.components?.find(({ name }) => name === kubeApiserver.name) ?? {};
  return isObserved(object) && ready;
}

function agentProgramIn(objects: KubeObject[]): string | undefined {
  const agent = objects
    .filter((each) => isKind(daemonSets, each))
    .find(({ metadata }) => keyOf(metadata) === keyOf(tunnelAgentRef));
  return agent?.spec?.template.spec?.containers[0]?.command?.[0];
}

function cachedOf<T extends KubeObject>({ objects }: Guest, resource: Resource<T>): T[] {
  return objects
    .filter((cache) => cache.resource === resource)
    .flatMap((cache) => cache.list())
    .filter((each) => isKind(resource, each));
}

function report(context: Context, object: HostedControlPlane, verdict: Verdict): Promise<unknown> {
  return writeStatus(
    context,
    context.caches.controlPlanes,
    object,
    { conditions: [verdict] },
    'hypershift-guest-config',
  );
}

function serviceConnection(caches: Caches, namespace: string): Connection | undefined {
  const service = apiService(caches, namespace);
  const findSecret = secretsIn(caches, namespace);
  if (!service || !findSecret(certificates.operator.secret)) return undefined;
  return { ...service, ...readCertificate(findSecret, certificates.operator) };
}

// One refused object, say by the tenant's own webhook, must not keep the rest from being repaired.
async function applyObjects(
  { log, signal }: Context,
  { applier }: Guest,
  desired: KubeObject[],
  inScope: (object: KubeObject) => boolean,
): Promise<Verdict> {
  const failures: string[] = [];
  const attempt = (what: string, work: Promise<unknown>): Promise<unknown> =>
    work.catch((error: unknown) => {
      log.warn({ err: error }, `cannot ${what}: ${messageOf(error)}`);
      failures.push(`${what} (${briefly(error)})`);
    });
  for (const object of desired)
    await attempt(`apply ${object.kind} ${keyOf(object.metadata)}`, applier.apply(object, signal));
  await attempt(
    'remove old objects',
    applier.prune(desired, { owns: (live) => applier.hasApplied(live) && inScope(live) }, signal),
  );
  if (failures.length === 0) return yes(type);
  return no(
    type,
    'ReconcileError',
    `In the hosted cluster, cannot ${failures.join(', ')}. The operator's log has the replies.`,
  );
}
