// Our own Machines, which the pool makes and deletes one by one.
import { type NodeGroup, nodeGroups } from '../../api/node-group.ts';
import { keyOf, refOf } from '../../kube/keys.ts';
import { isKind } from '../../kube/resources.ts';
import type { Context } from '../context.ts';
import { machinesOf, poolKeyOf } from '../lookup.ts';
import { nodeGroupOf } from './autoscaling.ts';
import type { BackEnd, Goal, Scope } from './back-end.ts';
import { deleteMachine, tendMachines } from './machines.ts';
import { isOutdated, updatesInPlace } from './members.ts';
import { prunePool } from './pruning.ts';
import { ownedByPool } from './revision.ts';

export function ownBackEnd(context: Context, { poolKey, namespace }: Scope): BackEnd {
  const { caches, client, signal } = context;
  const machines = machinesOf(caches, poolKey, namespace);
  const named = caches.nodeGroups.get({ namespace, name: refOf(poolKey).name });
  const group = named && poolKeyOf(named) === poolKey ? named : undefined;
  const hold = async (): Promise<void> => {
    // Or the autoscaler would wait for nodes that nobody makes, and not try another pool.
    if (group && !group.spec.held)
      caches.nodeGroups.observe(
        await client.patch(nodeGroups, group.metadata, { spec: { held: true } }, { signal }),
      );
  };
  const remove = async (): Promise<boolean> => {
    for (const machine of machines)
      if (!machine.metadata.deletionTimestamp) await deleteMachine(context, machine);
    return machines.length === 0;
  };
  return {
    machines,
    chosenReplicas: group?.status?.replicas,
    // Each Machine has user data of its own.
    bootsWith: () => false,
    repairHold: ({ hold }) => hold,
    checks: [],
    report: () => [],
    keep: (goal) => keep(context, goal, group),
    hold,
    async sleep() {
      await hold();
      await remove();
    },
    remove,
  };
}

async function keep(context: Context, goal: Goal, group: NodeGroup | undefined): Promise<void> {
  const { pool, controlPlane, revision, replicas, members, mayRoll, diagnosis } = goal;
  if (goal.autoscaled) {
    const rolls = mayRoll && (updatesInPlace(pool) || pool.spec.management.replace.strategy !== 'OnDelete');
    const updating = rolls && members.some((member) => isOutdated(member, revision.id));
    const desired = nodeGroupOf(pool, { replicas, revision: revision.id, updating });
    await context.applier.apply(ownedByPool(controlPlane, pool, desired), context.signal);
  } else if (group) {
    await prunePool(context, keyOf(pool.metadata), controlPlane.namespace, (live) =>
      isKind(nodeGroups, live),
    );
  }

  await tendMachines(context, {
    pool,
    controlPlane,
    revision,
    members,
    wanted: replicas,
    surplus: (pool.spec.autoScaling && group?.status?.surplus) ?? [],
    toRepair: goal.repair && !diagnosis.hold ? diagnosis.broken : [],
    mayRoll,
  });
}
