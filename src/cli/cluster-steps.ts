// How far a cluster and its pools have come, as rows for `--wait` and `status`.
import { type Condition, findCondition } from '../api/conditions.ts';
import type { HostedCluster } from '../api/hosted-cluster.ts';
import { type NodePool, wantedSize } from '../api/node-pool.ts';
import type { Step } from './progress.ts';

const unseen = 'the operator has not reported on this spec yet';

/** The condition, unless it was judged for an earlier spec. */
function currentCondition(object: HostedCluster | NodePool, type: string): Condition | undefined {
  const condition = findCondition(object, type);
  return condition?.observedGeneration === object.metadata.generation ? condition : undefined;
}

export function componentSteps(cluster: HostedCluster): Step[] {
  return (cluster.status?.components ?? []).map(({ name, ready, message }) => ({
    name,
    done: ready,
    message,
  }));
}

export function availabilityStep(cluster: HostedCluster): Step {
  const name = `cluster ${cluster.metadata.name}`;
  const available = currentCondition(cluster, 'Available');
  if (available?.status === 'True') return { name, done: true, message: 'available' };
  return { name, done: false, message: available ? available.message || available.reason : unseen };
}

export function poolStep(pool: NodePool): Step {
  const name = `node pool ${pool.metadata.name}`;
  const wanted = wantedSize(pool);
  const ready = pool.status?.replicas ?? 0;
  const count = `${ready} of ${wanted} nodes ready`;
  if (ready >= wanted) return { name, done: true, message: count };
  const condition = currentCondition(pool, 'Ready');
  // This one starts with the same count.
  if (condition?.reason === 'WaitingForNodes') return { name, done: false, message: condition.message };
  const cause = condition?.status === 'True' ? undefined : condition?.message;
  return { name, done: false, message: cause ? `${count} (${cause})` : count };
}
