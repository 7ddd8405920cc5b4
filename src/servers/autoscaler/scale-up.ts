import { amountsOf, utilization } from './resources.ts';
import type { Host } from './simulation.ts';
import type { Workload } from './workload.ts';
import { addNewNode, type Group, type World } from './world.ts';

export interface Growth {
  group: Group;
  hosts: Host[];
  pods: Workload[];
}

/** Packs pods onto as few new nodes of a group as will take them. */
function pack({ simulation }: World, group: Group, pods: Workload[], most: number): Growth {
  // Of a kind of node that was never seen, one is made, and measured when it has joined.
  const limit = Math.min(group.spec.max - group.status.replicas, most, group.status.template ? Infinity : 1);
  const hosts: Host[] = [];
  const placeOnNew = (pod: Workload): boolean =>
    simulation.attempt(() => {
      const host = addNewNode(simulation, group);
      const fits = simulation.place(pod, [host]);
      if (fits) hosts.push(host);
      return fits;
    });
  const placed = pods.filter(
    (pod) => simulation.place(pod, hosts) || (hosts.length < limit && placeOnNew(pod)),
  );
  return { group, hosts, pods: placed };
}

/** The share of the new nodes that would stay unused, to the nearest hundredth. */
function wasteOf({ group, hosts }: Growth): number {
  const room = amountsOf(group.status.template?.room);
  const unused = hosts.reduce((sum, { free = {} }) => sum + 1 - utilization(room, free), 0);
  return Math.round((100 * unused) / hosts.length);
}

/** Raises the groups' sizes. Returns why, and the pods that no group can help. */
export function scaleUp(world: World, random: () => number): { growths: Growth[]; unhelped: Workload[] } {
  const { simulation, settings, snapshot, groups } = world;
  // A pod that seems to fit waits for something that a node would not bring, or is about to be scheduled.
  let left = world.pending.filter((pod) => !simulation.place(pod));
  const growths: Growth[] = [];
  for (;;) {
    const most = settings.maxNodesTotal - simulation.hosts.length;
    const [best] = groups
      .filter((group) => !group.failing && !growths.some((each) => each.group === group))
      .map((group) =>
        simulation.attempt(
          () => {
            const growth = pack(world, group, left, most);
            return {
              group,
              helps: growth.pods.length > 0,
              score: settings.leastWaste ? wasteOf(growth) : random(),
            };
          },
          () => false,
        ),
      )
      .filter(({ helps }) => helps)
      .toSorted(
        (a, b) =>
          Number(!a.group.status.template) - Number(!b.group.status.template) ||
          a.score - b.score ||
          a.group.status.replicas - b.group.status.replicas,
      );
    if (!best) return { growths, unhelped: left };

    const growth = pack(world, best.group, left, most);
    best.group.status.replicas += growth.hosts.length;
    best.group.status.lastScaleUpTime = new Date(snapshot.now).toISOString();
    best.group.settled = false;
    growths.push(growth);
    const helped = new Set(growth.pods);
    left = left.filter((pod) => !helped.has(pod));
  }
}
