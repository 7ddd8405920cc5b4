// Takes one Machine a step further, given its instance as EC2 lists it.
import { isDeepStrictEqual } from 'node:util';
import type { Instance } from '@aws-sdk/client-ec2';
import { findCondition, no } from '../../../api/conditions.ts';
import { isPaused } from '../../../api/halt.ts';
import { type Machine, machines } from '../../../api/machine.ts';
import { drainFinalizer } from '../../../api/names.ts';
import { pausedForMs } from '../../../api/pause.ts';
import { addFinalizer, removeFinalizer } from '../../../kube/finalizers.ts';
import type { Aws } from '../../../platforms/aws/aws.ts';
import type { Context } from '../../context.ts';
import { clusterOfPool, poolOfMachine } from '../../lookup.ts';
import { deleteMachine } from '../../node-pool/machines.ts';
import { type Report, writeStatus } from '../../status.ts';
import { failureReport, hasEnded, instanceGone, instanceReport, provisioned } from './instance-status.ts';
import { terminate } from './inventory.ts';
import { instanceFinalizer, isRecent, mayHaveInstance } from './launch-record.ts';

export function isDrained({ metadata }: Machine): boolean {
  return metadata.deletionTimestamp !== undefined && !metadata.finalizers?.includes(drainFinalizer);
}

export function needsLaunch(machine: Machine): boolean {
  const isGone = findCondition(machine, provisioned)?.reason === instanceGone;
  return !machine.status?.providerID && !machine.metadata.deletionTimestamp && !isGone;
}

export function report(context: Context, machine: Machine, status: Report<Machine>): Promise<Machine> {
  return writeStatus(context, context.caches.machines, machine, status, 'hypershift-aws-machine');
}

export function release({ client, signal }: Context, machine: Machine): Promise<void> {
  return removeFinalizer(client, machines, machine, instanceFinalizer, { signal });
}

export async function follow(
  context: Context,
  machine: Machine,
  instance: Instance | undefined,
): Promise<void> {
  const { client, signal } = context;
  if (instance) {
    if (!machine.metadata.deletionTimestamp)
      await addFinalizer(client, machines, machine, instanceFinalizer, { signal });
    await report(context, machine, instanceReport(machine, instance));
    return;
  }
  // With credentials for another account every instance would seem gone, so its node must be down too.
  if (
    machine.status?.providerID &&
    !isRecent(machine) &&
    findCondition(machine, 'Ready')?.status === 'False'
  ) {
    await report(
      context,
      machine,
      failureReport(machine, no(provisioned, instanceGone, 'EC2 no longer has its instance')),
    );
  }
}

/** The Machine stays until its instance is gone for good, since until then that holds the security group. */
export async function end(
  context: Context,
  aws: Aws,
  machine: Machine,
  instance: Instance | undefined,
): Promise<void> {
  if (instance && !hasEnded(instance)) await terminate(aws, instance);
  if (instance ? instance.State?.Name === 'terminated' : !isRecent(machine)) await release(context, machine);
}

/** Deletes a Machine that can never have a node, so that its pool makes another, with or without autoRepair. */
export async function discardIfFutile(context: Context, machine: Machine): Promise<void> {
  const { caches, events } = context;
  const pool = poolOfMachine(caches, machine);
  const cluster = pool && clusterOfPool(caches, pool);
  const verdict = findCondition(machine, provisioned);
  if (!pool || !cluster || machine.metadata.deletionTimestamp || verdict?.status !== 'False') return;
  if (pausedForMs(pool.spec) > 0 || isPaused(cluster)) return;
  const isFutile =
    verdict.reason === instanceGone
      ? // One that ended before it served stays a while, or a common cause would be paid for over and over, unseen.
        machine.status?.stage === 'Ready' || !isRecent(machine)
      : !mayHaveInstance(machine) && !isDeepStrictEqual(machine.spec.platform, pool.spec.platform);
  if (!isFutile) return;
  await deleteMachine(context, machine);
  events.record(
    pool,
    'Warning',
    'MachineFailed',
    `Replacing Machine ${machine.metadata.name}: ${verdict.message}`,
  );
}
