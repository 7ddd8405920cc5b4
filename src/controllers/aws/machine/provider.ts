import { findCondition } from '../../../api/conditions.ts';
import { isDetached } from '../../../api/halt.ts';
import type { HostedControlPlane } from '../../../api/hosted-control-plane.ts';
import type { Machine } from '../../../api/machine.ts';
import { labels } from '../../../api/names.ts';
import { pausedForMs } from '../../../api/pause.ts';
import type { Controller, Result } from '../../../kube/controller.ts';
import { messageOf } from '../../../kube/errors.ts';
import type { Context } from '../../context.ts';
import { controllerOf } from '../../controller-of.ts';
import {
  clusterOfObject,
  controlPlaneIn,
  namespaceOfPool,
  poolKeyOf,
  poolOfMachine,
  poolsIn,
} from '../../lookup.ts';
import { failureOf } from '../../verdicts.ts';
import type { ClusterAccess } from '../cluster-access.ts';
import { turnSeconds, within } from '../deadline.ts';
import { failureVerdict } from './failures.ts';
import { failureReport, instanceReport, provisioned } from './instance-status.ts';
import { takeInventory, terminate } from './inventory.ts';
import { mayHaveInstance } from './launch-record.ts';
import { Launcher, prerequisites } from './launcher.ts';
import { discardIfFutile, end, follow, isDrained, needsLaunch, release, report } from './lifecycle.ts';
import { Pace } from './pace.ts';

const maxPauseMs = { settled: 60_000, ending: 10_000 };
/** After this a turn launches no more, so that a large pool does not hold up what must end. */
const launchingMs = 30_000;

/** Fulfils Machines with EC2 instances. Its key is the control-plane namespace, so one listing serves a whole cluster. */
export function instanceController(context: Context, access: ClusterAccess): Controller {
  const { caches } = context;
  const pace = new Pace();
  const controller = controllerOf(context, {
    name: 'aws-machine',
    workers: 256,
    restMs: 500,
    reconcile: (namespace, current) => reconcile(current, access, pace, namespace),
  });
  const enqueue = (namespace = ''): void => controller.enqueue(namespace);
  caches.machines.onChange((machine) => isOurs(machine) && enqueue(machine.metadata.namespace));
  caches.controlPlanes.onChange(({ metadata, spec }) => spec.platform.aws && enqueue(metadata.namespace));
  caches.namespaces.onChange(({ metadata }) => pace.has(metadata.name) && enqueue(metadata.name));
  caches.secrets.onChange((secret) => poolKeyOf(secret) && enqueue(secret.metadata.namespace));
  caches.pools.onChange((pool) => pool.spec.platform.aws && enqueue(namespaceOfPool(pool)));
  return controller;
}

function isOurs({ metadata }: Machine): boolean {
  return metadata.labels?.[labels.platform] === 'AWS';
}

async function reconcile(
  context: Context,
  access: ClusterAccess,
  pace: Pace,
  namespace: string,
): Promise<Result> {
  const { caches, log, signal } = context;
  const controlPlane = controlPlaneIn(caches, namespace);
  const all = caches.machines.list(namespace).filter(isOurs);
  // Another management cluster tends these instances, or did until now.
  if (controlPlane?.spec.departure || all.some(isDetached)) return undefined;
  // These need no credentials, which may be the very thing that is wrong.
  for (const machine of all)
    if (isDrained(machine) && !mayHaveInstance(machine)) await release(context, machine);
  if (!controlPlane) {
    pace.forget(namespace);
    for (const machine of all.filter(isDrained)) await abandonIfUnreachable(context, machine);
    return all.length > 0 ? { requeueAfterMs: maxPauseMs.ending } : undefined;
  }
  // After the last Machine comes one more turn, for orphans.
  if (all.length === 0 && !pace.has(namespace)) return undefined;

  const facts = factsOf(context, controlPlane, all);
  const waitMs = pace.waitMs(namespace, facts);
  if (waitMs > 0) return { requeueAfterMs: waitMs };
  const error = await failureOf(
    within(context, turnSeconds, (bounded) => takeTurn(bounded, access, controlPlane, all)),
  );
  signal.throwIfAborted();
  if (error) {
    log.error({ namespace, err: error }, `cannot tend the instances: ${messageOf(error)}`);
    for (const machine of all) await fail(context, machine, error);
  } else if (all.length === 0) {
    pace.forget(namespace);
    return undefined;
  }
  const maxMs = all.some(isDrained) ? maxPauseMs.ending : maxPauseMs.settled;
  return { requeueAfterMs: pace.rest(namespace, facts, { maxMs }) };
}

/** What gives cause to ask EC2 at once. A node that turns unready is the first sign that its instance has ended. */
function factsOf(context: Context, controlPlane: HostedControlPlane, all: Machine[]): unknown {
  const { namespace, generation } = controlPlane.metadata;
  const pools = poolsIn(context.caches, namespace).map(({ metadata }) => metadata.generation);
  const machines = all.map((machine) => [
    machine.metadata.uid,
    [isDrained(machine), machine.status?.stage, findCondition(machine, 'Ready')?.status],
    needsLaunch(machine) && prerequisites(context, controlPlane, machine),
  ]);
  return [generation, pools, machines];
}

async function takeTurn(
  context: Context,
  access: ClusterAccess,
  controlPlane: HostedControlPlane,
  all: Machine[],
): Promise<void> {
  const { caches, log, signal } = context;
  const aws = access.as(context, controlPlane, 'node-pool');
  const { instances, orphans } = await takeInventory(aws, controlPlane, all);
  const launcher = new Launcher(context, aws, controlPlane);
  const launchUntil = Date.now() + launchingMs;

  for (const { metadata } of all) {
    // Earlier steps took time, in which it may have been deleted.
    const machine = caches.machines.get(metadata);
    if (!machine || machine.metadata.uid !== metadata.uid) continue;
    const [instance, settings] = [instances.get(metadata.name), machine.spec.platform.aws];
    try {
      if (isDrained(machine)) await end(context, aws, machine, instance);
      else if (instance || !needsLaunch(machine)) await follow(context, machine, instance);
      else if (settings && Date.now() < launchUntil)
        await report(context, machine, instanceReport(machine, await launcher.launch(machine, settings)));
    } catch (error) {
      signal.throwIfAborted();
      // One Machine's failure holds up no other.
      log.warn({ namespace: metadata.namespace, machine: metadata.name }, messageOf(error));
      await fail(context, machine, error);
    }
    const current = caches.machines.get(metadata);
    if (current) await discardIfFutile(context, current);
  }

  for (const orphan of pausedForMs(controlPlane.spec) > 0 ? [] : orphans) {
    const about = { namespace: controlPlane.metadata.namespace, instance: orphan.InstanceId };
    log.warn(about, 'terminating an instance whose Machine is gone');
    await terminate(aws, orphan);
  }
}

/** A Machine that has its instance keeps its status: that EC2 cannot be asked says nothing of it. */
async function fail(context: Context, { metadata }: Machine, error: unknown): Promise<void> {
  const { caches, events } = context;
  const machine = caches.machines.get(metadata);
  if (!machine) return;
  const verdict = failureVerdict(provisioned, error);
  const pool = poolOfMachine(caches, machine);
  if (needsLaunch(machine)) await report(context, machine, failureReport(machine, verdict));
  else if (pool && isDrained(machine))
    events.record(pool, 'Warning', 'TerminationFailed', `Machine ${metadata.name}: ${verdict.message}`);
}

/** The credentials go with the namespace, which in turn cannot go while it has a Machine. */
async function abandonIfUnreachable(context: Context, machine: Machine): Promise<void> {
  const { caches, log } = context;
  const { namespace = '', name } = machine.metadata;
  const cluster = clusterOfObject(caches, machine);
  const owners = [cluster, caches.namespaces.get({ name: namespace })];
  // A control plane that was deleted by mistake is about to be made again.
  if (owners.every((each) => each && !each.metadata.deletionTimestamp)) return;
  if (mayHaveInstance(machine))
    log.error(
      { namespace, machine: name, providerID: machine.status?.providerID },
      'cannot terminate an instance without its control plane; `hypershift destroy infra aws` removes it',
    );
  await release(context, machine);
}
