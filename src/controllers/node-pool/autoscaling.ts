// The operator's side of autoscaling: it describes a pool in a NodeGroup, and takes the size from that.
import { no, type Verdict, yes } from '../../api/conditions.ts';
import type { HostedCluster } from '../../api/hosted-cluster.ts';
import type { HostedControlPlane } from '../../api/hosted-control-plane.ts';
import { labels } from '../../api/names.ts';
import { type NodeGroup, nodeGroups, withinBounds } from '../../api/node-group.ts';
import type { NodePool } from '../../api/node-pool.ts';
import { disableAutoscalerAnnotation } from '../../api/pool-management.ts';
import { asleepCondition, isStopped } from '../../api/sleep.ts';
import { autoscaler } from '../../control-plane/components/autoscaler.ts';
import { manifest } from '../../kube/resources.ts';
import { poolLabels, poolTaints } from '../pool-nodes/marks.ts';
import { hasMachines } from './members.ts';

const type = 'AutoscalingEnabled';

function obstacle(pool: NodePool, cluster: HostedCluster | undefined): string | undefined {
  if (!hasMachines(pool, cluster)) return `The platform ${pool.spec.platform.type} cannot make machines`;
  const isDisabled = !['', 'false'].includes(
    cluster?.metadata.annotations?.[disableAutoscalerAnnotation] ?? '',
  );
  return isDisabled ? `The cluster has the annotation ${disableAutoscalerAnnotation}` : undefined;
}

export function isAutoscaled(pool: NodePool, cluster: HostedCluster | undefined): boolean {
  return pool.spec.autoScaling !== undefined && !pool.metadata.deletionTimestamp && !obstacle(pool, cluster);
}

/** Until the autoscaler has spoken, a pool keeps its size. */
export function wantedReplicas(
  { spec, status }: NodePool,
  chosen: number | undefined,
  existing: number,
): number {
  if (!spec.autoScaling) return spec.replicas ?? 0;
  return withinBounds(chosen ?? status?.desiredReplicas ?? existing, spec.autoScaling);
}

/** What a new node of the pool is sure to have. */
export function newNodeOf(pool: NodePool): Pick<NodeGroup['spec'], 'labels' | 'taints'> {
  const known = {
    'kubernetes.io/os': 'linux',
    'kubernetes.io/arch': pool.spec.arch,
    [labels.nodePool]: pool.metadata.name,
  };
  return { labels: { ...known, ...poolLabels(pool) }, taints: poolTaints(pool) };
}

export function nodeGroupOf(
  pool: NodePool,
  now: Pick<NodeGroup['spec'], 'replicas' | 'revision' | 'updating'>,
): NodeGroup {
  const { min = 0, max = 1 } = pool.spec.autoScaling ?? {};
  return manifest(nodeGroups, {
    metadata: { name: pool.metadata.name },
    spec: { min, max, held: false, ...now, ...newNodeOf(pool) },
  });
}

export function autoscalingVerdict(
  pool: NodePool,
  cluster: HostedCluster | undefined,
  controlPlane: HostedControlPlane | undefined,
): Verdict {
  const bounds = pool.spec.autoScaling;
  if (!bounds) return no(type, 'AsExpected');
  const cause = obstacle(pool, cluster);
  if (cause) return no(type, 'Unsupported', cause);
  if (isStopped(controlPlane?.status?.state)) return no(type, asleepCondition, 'Its cluster is asleep');
  const program = controlPlane?.status?.components?.find(({ name }) => name === autoscaler.name);
  return program?.ready
    ? yes(type, 'AsExpected', `From ${bounds.min} to ${bounds.max} nodes`)
    : no(type, 'WaitingForAutoscaler', `${autoscaler.name}: ${program?.message ?? 'not created yet'}`);
}
