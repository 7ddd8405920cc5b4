import { selects } from '../../kube/scheduling.ts';
import { amountsOf, utilization } from './resources.ts';
import { guestsOf, type Host } from './simulation.ts';
import type { Workload } from './workload.ts';
import type { Group, World } from './world.ts';

export const scaleDownDisabled = 'cluster-autoscaler.kubernetes.io/scale-down-disabled';
const emptyAtOnce = 10;

/** Since when each Machine has been unneeded, by name. A restart only begins the wait again. */
export type Unneeded = ReadonlyMap<string, number>;

function isProtected({ snapshot }: World, { metadata }: Workload): boolean {
  return snapshot.budgets.some(
    ({ metadata: budget, spec, status }) =>
      budget.namespace === metadata.namespace &&
      selects(spec?.selector, metadata.labels) &&
      !status?.disruptionsAllowed,
  );
}

/** Takes a node out of the simulation, if it is little used and all its pods have a place elsewhere. */
function vacate(world: World, host: Host): boolean {
  const { simulation, settings } = world;
  const { node, free = {} } = host;
  const pods = guestsOf(host);
  // DaemonSets alone may fill a small node.
  const isLittleUsed =
    pods.length === 0 ||
    utilization(amountsOf(node.status?.allocatable), free) < settings.utilizationThreshold;
  if (!isLittleUsed || node.metadata.annotations?.[scaleDownDisabled] === 'true') return false;
  if (pods.some((pod) => !pod.movable || isProtected(world, pod))) return false;
  return simulation.attempt(() => {
    simulation.remove(host);
    // A machine that is on its way may never arrive.
    const present = simulation.hosts.filter((each) => each.node.status?.allocatable);
    return pods.every((pod) => simulation.place(pod, present));
  });
}

function isResting({ groups, settings, snapshot }: World): boolean {
  const within = (time = '', ms: number): boolean => snapshot.now - Date.parse(time) < ms;
  return groups.some(
    ({ status }) =>
      within(status.lastScaleUpTime, settings.afterAddMs) ||
      within(status.lastScaleDownTime, settings.afterDeleteMs) ||
      within(status.lastFailureTime, settings.afterFailureMs),
  );
}

/** Lowers the groups' sizes, and names the Machines that are to go. Returns those that are unneeded now. */
export function scaleDown(world: World, before: Unneeded): Unneeded {
  const { groups, settings, snapshot } = world;
  const unneeded = new Map<string, number>();
  if (!settings.scalesDown) return unneeded;
  // They have yet to take the room that was found for them.
  for (const pod of world.displaced) world.simulation.place(pod);
  const candidates = groups
    .flatMap((group) =>
      group.members.flatMap(({ machine, host }) =>
        host ? { group, host, name: machine.metadata.name } : [],
      ),
    )
    .map((each) => ({
      ...each,
      since: before.get(each.name) ?? snapshot.now,
      load: guestsOf(each.host).length,
    }))
    // The same ones first each time, or of two nodes that could each take the other's pods, neither would ever go.
    .toSorted((a, b) => a.since - b.since || a.load - b.load);

  const allowance = isResting(world) ? { empty: 0, busy: 0 } : { empty: emptyAtOnce, busy: 1 };
  const spare = new Map<Group, number>(
    groups.map((group) => [group, group.status.replicas - group.spec.min]),
  );
  for (const { group, host, name, since, load } of candidates) {
    if ((spare.get(group) ?? 0) <= 0 || !vacate(world, host)) continue;
    spare.set(group, (spare.get(group) ?? 0) - 1);
    unneeded.set(name, since);
    const kind = load === 0 ? 'empty' : 'busy';
    if (!group.settled || snapshot.now - since < settings.unneededMs || allowance[kind] === 0) continue;
    allowance[kind]--;
    group.status.replicas--;
    group.status.surplus.push(name);
    group.status.lastScaleDownTime = new Date(snapshot.now).toISOString();
  }
  return unneeded;
}
