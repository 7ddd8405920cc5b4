import { isDeepStrictEqual } from 'node:util';
import { etcdHeldForMs } from '../../api/backup.ts';
import { isTrue, no, type Verdict, yes } from '../../api/conditions.ts';
import type { ControlPlaneState } from '../../api/control-plane-state.ts';
import { haltVerdict } from '../../api/halt.ts';
import type { HostedControlPlane } from '../../api/hosted-control-plane.ts';
import { pausedForMs } from '../../api/pause.ts';
import { asleepCondition, isStopped } from '../../api/sleep.ts';
import { componentsOf } from '../../control-plane/components.ts';
import { nextRun, startingMs } from '../../sleep/run-mode.ts';
import { allMachinesIn } from '../all-machines.ts';
import type { Context } from '../context.ts';
import { controlPlaneIn, namespaceOfPool, poolsIn } from '../lookup.ts';
import { awaitsRevocation } from '../node-pool/revision.ts';
import { firstFew } from '../verdicts.ts';
import { isEnding } from './ending.ts';
import { activatorAddresses, hasStopped, isMeantToStop } from './power.ts';

// When a control plane that is meant to sleep may stop, and how it says so.

/** What needs its API server, although no machine. */
function maintenance(
  { caches }: Context,
  object: HostedControlPlane,
  state: ControlPlaneState,
): string | undefined {
  const { metadata, spec, status } = object;
  const [latest] = status?.versionStatus?.history ?? [];
  if (!status?.initialized) return 'it has been Available once';
  if (latest?.state !== 'Completed' || latest.image !== state.release) return 'its release is rolled out';
  if (state.rotation) return 'its keys are rotated';
  if (state.encryption && state.encryption.stage !== 'Completed') return 'its data is under the new key';
  const pools = poolsIn(caches, metadata.namespace);
  if (pools.some((pool) => awaitsRevocation(pool) && pausedForMs(pool.spec) === 0))
    return 'its tokens are revoked';
  // Only Cluster API's own manager lets go of its objects.
  const isRemoving = spec.clusterAPI && pools.some((pool) => pool.metadata.deletionTimestamp);
  return isRemoving ? 'its deleted pools are gone' : undefined;
}

/** A paused cluster can be deleted, and Cluster API's manager must run for that. */
export function mustStartToGo({ caches }: Context, object: HostedControlPlane): boolean {
  return isEnding(caches, object) && Boolean(object.spec.clusterAPI && object.status?.state?.run);
}

/** Completes "It stops once". */
function awaitedBeforeStop(
  context: Context,
  object: HostedControlPlane,
  state: ControlPlaneState,
): string | undefined {
  const names = allMachinesIn(context, object.metadata.namespace ?? '').map(({ metadata }) => metadata.name);
  if (names.length > 0) return `its pools have removed ${firstFew(names.toSorted())}`;
  const canWake = isStopped(state) || activatorAddresses(context).length > 0;
  return (
    maintenance(context, object, state) ??
    (canWake ? undefined : `the activator runs in namespace ${context.namespace}`)
  );
}

export function followSleep(
  context: Context,
  object: HostedControlPlane,
  { run, ...state }: ControlPlaneState,
): ControlPlaneState {
  const guest = context.guests.withNodes(object.metadata.namespace ?? '');
  const next = nextRun(run, {
    mayStop: object.status?.sleep?.asleep === true && !awaitedBeforeStop(context, object, { ...state, run }),
    etcdHeld: etcdHeldForMs(object) > 0,
    available: isTrue(object, 'Available'),
    hasNodes: guest && guest.nodes.list().length > 0,
    now: Date.now(),
  });
  return next ? { ...state, run: next } : state;
}

/** No event says that a hold has lapsed, or that a start takes too long. */
export function untilRunChanges(object: HostedControlPlane, { run }: ControlPlaneState): number {
  const leftMs = run?.mode === 'Starting' ? Date.parse(run.since) + startingMs - Date.now() : 0;
  const waitMs = run?.mode === 'EtcdOnly' ? etcdHeldForMs(object) : leftMs;
  return waitMs > 0 ? waitMs + 1 : Infinity;
}

/** The condition `Available` of a control plane that is down on purpose. */
export function downVerdict({ spec }: HostedControlPlane, state: ControlPlaneState): Verdict | undefined {
  if (spec.departure) return haltVerdict('Available', spec.departure);
  const how =
    pausedForMs(spec) > 0 ? 'Nothing wakes it while it is paused' : 'A connection to its API wakes it';
  return isStopped(state) ? no('Available', asleepCondition, `It is asleep. ${how}`) : undefined;
}

export function asleepVerdicts(
  context: Context,
  object: HostedControlPlane,
  state: ControlPlaneState,
): Verdict[] {
  const { metadata, status } = object;
  if (!status?.sleep) return [];
  const { asleep, cause = 'AsExpected', obstacle } = status.sleep;
  if (!asleep && state.run) return [no(asleepCondition, 'WakingUp', `Cause: ${cause}`)];
  if (!asleep) return [no(asleepCondition, obstacle ? 'KeptAwake' : 'AsExpected', obstacle)];
  if (!isStopped(state)) {
    const awaited = awaitedBeforeStop(context, object, state) ?? 'it is not paused';
    return [no(asleepCondition, 'FallingAsleep', `It stops once ${awaited}`)];
  }
  const left = componentsOf(object.spec, state)
    .filter(
      ({ name }) =>
        isMeantToStop(object, state, name) && !hasStopped(context.caches, metadata.namespace, name),
    )
    .map(({ name }) => name);
  if (left.length > 0) return [no(asleepCondition, 'FallingAsleep', `Stopping ${left.join(', ')}`)];
  if (activatorAddresses(context).length === 0)
    return [
      yes(
        asleepCondition,
        'NoActivator',
        `No connection wakes it until the activator runs in namespace ${context.namespace}`,
      ),
    ];
  return [yes(asleepCondition, cause, state.run?.mode === 'EtcdOnly' ? 'etcd runs for a backup' : '')];
}

/** Calls back with the namespace of each control plane that something outside it may have let stop or start. */
export function onDormancyChange(context: Context, enqueue: (namespace: string) => void): void {
  const { caches, clusterApi } = context;
  const enqueueSleeper = (namespace = ''): void => {
    const { sleep, state } = controlPlaneIn(caches, namespace)?.status ?? {};
    if (sleep?.asleep || state?.run) enqueue(namespace);
  };
  caches.machines.onChange(({ metadata }) => enqueueSleeper(metadata.namespace));
  clusterApi.on('change', ({ metadata }) => enqueueSleeper(metadata.namespace));
  caches.pools.onChange((pool) => enqueueSleeper(namespaceOfPool(pool)));
  let known: string[] = [];
  caches.pods.onChange(({ metadata }) => {
    if (metadata.namespace !== context.namespace || isDeepStrictEqual(known, activatorAddresses(context)))
      return;
    known = activatorAddresses(context);
    for (const object of caches.controlPlanes.list()) enqueueSleeper(object.metadata.namespace);
  });
}
