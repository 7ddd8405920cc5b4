import { findCondition, no, unknown, yes, type Verdict } from '../../api/conditions.ts';
import type { HostedCluster } from '../../api/hosted-cluster.ts';
import type { Machine } from '../../api/machine.ts';
import { labels } from '../../api/names.ts';
import type { NodePool } from '../../api/node-pool.ts';
import { pauseVerdict } from '../../api/pause.ts';
import { unappliedPoolSettings } from '../../api/unapplied-settings.ts';
import { messageOf } from '../../kube/errors.ts';
import { isReady } from '../../kube/readiness.ts';
import type { Node } from '../../kube/resources.ts';
import { unmirroredSources } from '../../node-config/registry-mirrors.ts';
import { findPlatform } from '../../platforms/platforms.ts';
import { hostnameOf } from '../machine/node-match.ts';
import type { Report } from '../status.ts';
import { reconciliation, settingsApplied } from '../verdicts.ts';
import { isLive, wantedReplicas } from './scaling.ts';

export interface Facts {
  pool: NodePool;
  cluster: HostedCluster | undefined;
  /** Of the pool's release, once that has been read. */
  version: string | undefined;
  checks: Verdict[];
  machines: Machine[];
  /** The cluster's settings that some machine booted without. */
  outdatedSettings?: string[];
  /** Every node of the cluster, or undefined while its API server cannot be asked. */
  nodes: Node[] | undefined;
  error: Error | undefined;
}

const machinesToName = 3;

export function poolReport(facts: Facts): Report<NodePool> {
  const { pool, cluster, version, checks, machines } = facts;
  const nodes = facts.nodes && nodesOf(facts, facts.nodes);
  const ready = readiness(facts, nodes);
  // A new release reaches new machines only.
  const running = [
    ...machines.filter(isLive).map(({ spec }) => spec.version),
    ...(nodes ?? []).flatMap(
      ({ status }) => /^v([\d.]+)/.exec(status?.nodeInfo?.kubeletVersion ?? '')?.[1] ?? [],
    ),
  ];
  const outdated = version !== undefined && running.some((each) => each !== version);
  const unready = nodes?.filter((node) => !isReady(node)).length ?? 0;
  const trouble = machineTrouble(machines);

  return {
    replicas: nodes ? nodes.length - unready : (pool.status?.replicas ?? 0),
    version: ready.status === 'True' && !outdated ? version : pool.status?.version,
    conditions: [
      ready,
      trouble ? no('AllMachinesReady', 'MachinesNotReady', trouble) : yes('AllMachinesReady'),
      nodeHealth(nodes?.length, unready),
      ...checks,
      pause(facts),
      settingsApplied([
        ...unappliedPoolSettings(pool),
        ...unmirroredSources(cluster?.spec.imageContentSources).map(
          (index) =>
            `the cluster's spec.imageContentSources[${index}] (nodes can use only a mirror whose path ends with the source's, and no wildcard)`,
        ),
        ...(facts.outdatedSettings ?? []),
        ...(outdated ? ['spec.release.image (existing machines keep their release)'] : []),
      ]),
      reconciliation(facts.error),
      ...['AutoscalingEnabled', 'AutorepairEnabled', 'UpdatingVersion', 'UpdatingConfig'].map((type) =>
        no(type, 'AsExpected'),
      ),
    ],
  };
}

function pause({ pool, cluster }: Facts): Verdict {
  const own = pauseVerdict(pool.spec);
  const above = pauseVerdict(cluster?.spec ?? {});
  return own.status === 'True' && above.status === 'False'
    ? { ...above, message: `The HostedCluster is paused. ${above.message}` }
    : own;
}

// Any node can give itself a pool's label, so it counts only where there are no Machines to go by.
function nodesOf({ pool, machines }: Facts, nodes: Node[]): Node[] {
  if (!findPlatform(pool.spec.platform.type)?.hasMachines) {
    return nodes.filter(({ metadata }) => metadata.labels?.[labels.nodePool] === pool.metadata.name);
  }
  const names = new Set(machines.filter(isLive).map(hostnameOf));
  return nodes.filter(({ metadata }) => names.has(metadata.name));
}

function readiness(facts: Facts, nodes: Node[] | undefined): Verdict {
  const { pool, checks, machines, error } = facts;
  const trouble = machineTrouble(machines);
  if (pool.metadata.deletionTimestamp) return no('Ready', 'Deleting', `Being deleted. ${trouble}`);
  const invalid = checks.find(({ status }) => status !== 'True');
  if (invalid) return no('Ready', invalid.reason, invalid.message);
  if (!nodes) return no('Ready', 'WaitingForAvailable', 'Waiting for the control plane');

  const wanted = wantedReplicas(pool.spec, machines.filter(isLive).length);
  const ready = nodes.filter(isReady).length;
  if (ready >= wanted && machines.length <= wanted) return yes('Ready');
  const hasMachines = findPlatform(pool.spec.platform.type)?.hasMachines;
  const cause = error === undefined ? trouble : messageOf(error);
  const hint = hasMachines ? pause(facts).message || cause : "Boot hosts with the pool's user data.";
  return no('Ready', 'WaitingForNodes', `${ready} of ${wanted} nodes are Ready. ${hint}`.trim());
}

function nodeHealth(count: number | undefined, unready: number): Verdict {
  if (count === undefined)
    return unknown('AllNodesHealthy', 'StatusUnknown', 'Waiting for the control plane');
  return unready > 0
    ? no('AllNodesHealthy', 'NodesNotReady', `${unready} of ${count} nodes are not Ready`)
    : yes('AllNodesHealthy');
}

/** What holds up the first few machines, or nothing. */
function machineTrouble(machines: Machine[]): string {
  const lines = machines
    .flatMap((machine) => {
      const { name, finalizers = [] } = machine.metadata;
      if (!isLive(machine)) return `Machine ${name} is being deleted (finalizers: ${finalizers.join(', ')})`;
      const ready = findCondition(machine, 'Ready');
      return ready?.status === 'True' ? [] : `Machine ${name}: ${ready?.message ?? 'just created'}`;
    })
    .toSorted();
  const more = lines.length > machinesToName ? [`and ${lines.length - machinesToName} more`] : [];
  return [...lines.slice(0, machinesToName), ...more].join('; ');
}
