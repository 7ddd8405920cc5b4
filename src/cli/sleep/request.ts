import { findCondition, isTrue } from '../../api/conditions.ts';
import { activityVerdict, isPaused } from '../../api/halt.ts';
import { type HostedCluster, hostedClusters } from '../../api/hosted-cluster.ts';
import { annotations } from '../../api/names.ts';
import { asleepCondition } from '../../api/sleep.ts';
import { keyOf } from '../../kube/keys.ts';
import { waitUntilReady } from '../create/wait.ts';
import { clusterFlags, type ConnectionFlags, type Duration } from '../flags.ts';
import { poolRefs, requireCluster, requireCurrentOperator, withManagement } from '../management-cluster.ts';
import type { Step } from '../progress.ts';
import { print } from '../terminal.ts';
import { annotate } from '../transplant/annotate.ts';
import { waitFor } from '../waiter.ts';

export interface SleepFlags extends ConnectionFlags {
  name: string;
  namespace: string;
  wait?: boolean;
  timeout: Duration;
}

/** An annotation, and not the spec, which may be a GitOps tool's. */
export function request(verb: 'sleep' | 'wake', flags: SleepFlags): Promise<void> {
  const { name, namespace, timeout } = flags;
  const ref = { name, namespace };
  return withManagement(flags, async (management) => {
    await requireCurrentOperator(management);
    const cluster = await requireCluster(management, ref);
    const refusal = cluster.metadata.deletionTimestamp
      ? 'It is being deleted'
      : isPaused(cluster) && activityVerdict(cluster).message;
    if (refusal)
      throw new Error(
        `cannot ${verb === 'sleep' ? `put ${keyOf(ref)} to sleep` : `wake ${keyOf(ref)}`}. ${refusal}`,
      );

    const value = `${verb} ${new Date().toISOString()}`;
    await annotate(management, ref, { [annotations.sleepRequest]: value });
    print(`${keyOf(ref)} is ${verb === 'sleep' ? 'falling asleep' : 'waking up'}`);
    if (!flags.wait) return;

    await waitFor(management, {
      goal: `${keyOf(ref)} to ${verb}`,
      timeout,
      advice: `The operator carries on. Follow it with: hypershift status ${clusterFlags(ref)}`,
      watch(watches) {
        const latest = watches.one(hostedClusters, ref);
        return () => [stepOf(latest(), value, verb === 'sleep')];
      },
    });
    if (verb === 'wake')
      await waitUntilReady(management, { cluster: ref, pools: await poolRefs(management, ref), timeout });
  });
}

function stepOf(cluster: HostedCluster | undefined, value: string, asleep: boolean): Step {
  if (!cluster || cluster.metadata.deletionTimestamp) throw new Error('the cluster was deleted meanwhile');
  const name = asleep ? 'sleep' : 'wake-up';
  const { sleep: wish, state } = cluster.status ?? {};
  const isOvertaken = cluster.metadata.annotations?.[annotations.sleepRequest] !== value;
  if (wish?.answered.request !== value && !isOvertaken)
    return { name, done: false, message: 'the operator has not answered yet' };
  if (wish && wish.asleep !== asleep)
    throw new Error(
      `${keyOf(cluster.metadata)} was ${asleep ? 'woken' : 'put to sleep'} again. Cause: ${wish.cause}`,
    );
  const done = asleep ? isTrue(cluster, asleepCondition) : !state?.run && isTrue(cluster, 'Available');
  return {
    name,
    done,
    message: done ? 'done' : findCondition(cluster, asleep ? asleepCondition : 'Available')?.message,
  };
}
