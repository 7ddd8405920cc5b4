// The cluster as it will be once the machines that are on their way have joined, and those that are leaving have gone.
import type { PodDisruptionBudget } from 'kubernetes-types/policy/v1.d.ts';
import type { Machine } from '../../api/machine.ts';
import { annotations, group as apiGroup, labels } from '../../api/names.ts';
import { withinBounds, type NodeGroup } from '../../api/node-group.ts';
import { isReady } from '../../kube/readiness.ts';
import { manifest, nodes, type Node, type Stored } from '../../kube/resources.ts';
import { hostLabel } from '../../kube/well-known-labels.ts';
import { amountsOf, minus, quantitiesOf } from './resources.ts';
import type { Settings } from './settings.ts';
import { guestsOf, Simulation, type Host } from './simulation.ts';
import type { Workload } from './workload.ts';

export interface Snapshot {
  now: number;
  groups: NodeGroup[];
  machines: Machine[];
  nodes: Node[];
  pods: Workload[];
  budgets: Stored<PodDisruptionBudget>[];
}

type Status = NonNullable<NodeGroup['status']>;

export interface Group {
  name: string;
  spec: NodeGroup['spec'];
  /** What will be written. Each decision changes it. */
  status: Status & Required<Pick<Status, 'replicas' | 'surplus'>>;
  /** The Machines that stay, and their nodes once those take pods. */
  members: { machine: Machine; host: Host | undefined }[];
  /** No machine is coming, going or being replaced. */
  settled: boolean;
  /** A machine has failed to join, so another would probably fail too. */
  failing: boolean;
}

export interface World {
  snapshot: Snapshot;
  settings: Settings;
  simulation: Simulation;
  groups: Group[];
  pending: Workload[];
  /** The pods that are still on nodes which are being drained. */
  displaced: Workload[];
}

const backoffMs = 5 * 60_000;
/** So that a mistyped minimum cannot fill the memory. */
const maxUpcoming = 5000;
const maxTemplateLabels = 128;

function takesPods(node: Node | undefined): boolean {
  return (
    isReady(node) && !node?.spec?.taints?.some(({ key }) => /^node\..*\/(not-ready|uninitialized)$/.test(key))
  );
}

/** Adds the node that a new machine of the group would be. */
export function addNewNode(simulation: Simulation, { name: pool, spec, status: { template } }: Group): Host {
  const name = `${pool}/${simulation.hosts.length}`;
  const node = manifest(nodes, {
    metadata: { name, labels: { ...template?.labels, ...spec.labels, [hostLabel]: name } },
    spec: { taints: spec.taints },
    status: { conditions: [{ type: 'Ready', status: 'True' }] },
  });
  return simulation.add(node, template && amountsOf(template.room));
}

function templateOf({ node, pods }: Host, revision: string): Status['template'] {
  const fromPool = node.metadata.annotations?.[annotations.poolLabels]?.split(',') ?? [];
  const own = Object.entries(node.metadata.labels ?? {}).filter(
    ([key]) => key !== hostLabel && !key.includes(`${apiGroup}/`) && !fromPool.includes(key),
  );
  const daemons = pods.filter((pod) => pod.belongsToNode).map(({ requests }) => requests);
  const room = daemons.reduce(minus, amountsOf(node.status?.allocatable));
  return { revision, labels: Object.fromEntries(own.slice(0, maxTemplateLabels)), room: quantitiesOf(room) };
}

function groupOf(
  { metadata: { name }, spec, status = {} }: NodeGroup,
  { now, machines }: Snapshot,
  { provisionMs }: Settings,
  hosts: Map<string | undefined, Host>,
): Group {
  const all = machines.filter((each) => each.spec.nodePoolName === name);
  const live = all.filter(({ metadata }) => !metadata.deletionTimestamp);
  let replicas = withinBounds(status.replicas ?? spec.replicas, spec);
  const chosen = live.filter(
    ({ metadata }) => live.length > replicas && status.surplus?.includes(metadata.name),
  );
  const isLate = ({ metadata, status: own }: Machine): boolean =>
    own?.stage !== 'Ready' && now - Date.parse(metadata.creationTimestamp ?? '') > provisionMs;
  const late = live.filter((machine) => !chosen.includes(machine) && isLate(machine));
  // Those of a rollout are not ours to take back.
  const abandoned = spec.updating
    ? []
    : late.slice(0, Math.max(Math.min(replicas, live.length - chosen.length) - spec.min, 0));
  if (abandoned.length > 0) replicas = Math.min(replicas, live.length - chosen.length - abandoned.length);

  const surplus = [...chosen, ...abandoned];
  const members = live
    .filter((machine) => !surplus.includes(machine))
    .toSorted((a, b) => a.metadata.name.localeCompare(b.metadata.name))
    .map((machine) => {
      const host = hosts.get(machine.status?.nodeName);
      return { machine, host: takesPods(host?.node) ? host : undefined };
    });
  const sample = members.find(
    ({ machine, host }) =>
      host && (host.node.metadata.labels?.[labels.revision] ?? machine.spec.revision) === spec.revision,
  )?.host;
  const remembered = status.template?.revision === spec.revision ? status.template : undefined;
  const lastFailureTime = abandoned.length > 0 ? new Date(now).toISOString() : status.lastFailureTime;
  return {
    name,
    spec,
    members,
    status: {
      ...status,
      replicas,
      surplus: surplus.map(({ metadata }) => metadata.name),
      template: sample ? templateOf(sample, spec.revision) : remembered,
      lastFailureTime,
    },
    settled: !spec.updating && all.length === replicas && members.length === replicas,
    failing: late.length > 0 || now - Date.parse(lastFailureTime ?? '') < backoffMs,
  };
}

export function worldOf(snapshot: Snapshot, settings: Settings): World {
  const simulation = new Simulation();
  // A pod below the threshold neither causes a node nor keeps one.
  const pods = snapshot.pods.filter((pod) => pod.belongsToNode || pod.priority >= settings.leastPriority);
  const byNode = new Map<string | undefined, Workload[]>();
  for (const pod of pods) {
    if (!byNode.has(pod.nodeName)) byNode.set(pod.nodeName, []);
    byNode.get(pod.nodeName)?.push(pod);
  }
  const hosts = new Map<string | undefined, Host>(
    snapshot.nodes.map((node) => {
      const { name } = node.metadata;
      return [name, simulation.add(node, amountsOf(node.status?.allocatable), byNode.get(name))];
    }),
  );
  const groups = snapshot.groups.map((each) => groupOf(each, snapshot, settings, hosts));

  const surplus = new Set(groups.flatMap(({ status }) => status.surplus));
  const leaving = snapshot.machines
    .filter(({ metadata }) => metadata.deletionTimestamp ?? surplus.has(metadata.name))
    .flatMap(({ status }) => hosts.get(status?.nodeName) ?? []);
  for (const host of leaving) simulation.remove(host);
  for (const group of groups) {
    // A node that has been unready for long brings no room, and is for auto-repair to mend.
    const arrived = group.members.filter(
      ({ machine, host }) =>
        host ?? snapshot.now - Date.parse(machine.metadata.creationTimestamp ?? '') > settings.provisionMs,
    );
    for (
      let count = arrived.length;
      count < Math.min(group.status.replicas, arrived.length + maxUpcoming);
      count++
    )
      addNewNode(simulation, group);
  }

  const size = ({ requests }: Workload): number =>
    (requests['cpu'] ?? 0) + (requests['memory'] ?? 0) / 2 ** 32;
  const waiting = pods
    .filter((pod) => pod.unschedulable && !pod.belongsToNode)
    .toSorted((a, b) => size(b) - size(a));
  return { snapshot, settings, simulation, groups, pending: waiting, displaced: leaving.flatMap(guestsOf) };
}
