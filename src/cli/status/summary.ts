import { hostPort } from '../../api/addresses.ts';
import { type Condition, findCondition, isTrue } from '../../api/conditions.ts';
import { lastCompleted } from '../../api/history.ts';
import type { HostedCluster } from '../../api/hosted-cluster.ts';
import { type NodePool, wantedSize } from '../../api/node-pool.ts';
import { asleepCondition } from '../../api/sleep.ts';
import { availabilityStep } from '../cluster-steps.ts';

// These two are the output of `status -o json`, which scripts rely on: add fields, but change none.

interface PoolSummary {
  name: string;
  replicas: number;
  desiredReplicas: number;
  readyReplicas: number;
  version: string | null;
  conditions: Condition[];
}

export interface ClusterSummary {
  name: string;
  namespace: string;
  platform: string;
  release: string;
  version: string | null;
  /** The version of an upgrade that has not completed. */
  upgradingTo: string | null;
  available: boolean;
  degraded: boolean;
  progressing: boolean;
  paused: boolean;
  asleep: boolean;
  deleting: boolean;
  /** What blocks the cluster, or what its deletion waits for. */
  message: string;
  endpoint: string | null;
  kubeconfigSecret: string | null;
  lastBackup: { time: string; location: string; bytes: number } | null;
  components: { name: string; ready: boolean; message?: string }[];
  nodePools: PoolSummary[];
  conditions: Condition[];
}

export function summarise(cluster: HostedCluster, pools: NodePool[]): ClusterSummary {
  const { metadata, spec, status = {} } = cluster;
  const { done: available, message = '' } = availabilityStep(cluster);
  const deleting = metadata.deletionTimestamp !== undefined;
  const remaining = findCondition(cluster, 'HostedClusterDestroyed')?.message || 'being deleted';
  const endpoint = status.controlPlaneEndpoint;
  const history = status.version?.history ?? [];
  const version = lastCompleted(history)?.version ?? null;
  const latest = history[0]?.version ?? null;
  return {
    name: metadata.name,
    namespace: metadata.namespace ?? '',
    platform: spec.platform.type,
    release: spec.release.image,
    version,
    upgradingTo: version && latest !== version ? latest : null,
    available,
    degraded: isTrue(cluster, 'Degraded'),
    progressing: isTrue(cluster, 'Progressing'),
    paused: findCondition(cluster, 'ReconciliationActive')?.status === 'False',
    asleep: findCondition(cluster, 'Available')?.reason === asleepCondition,
    deleting,
    message: deleting ? remaining : available ? '' : message,
    endpoint: endpoint?.host ? `https://${hostPort(endpoint.host, endpoint.port)}` : null,
    kubeconfigSecret: status.kubeconfig?.name ?? null,
    lastBackup: status.backup?.lastSuccess ?? null,
    components: status.components ?? [],
    nodePools: pools
      .filter(
        (pool) => pool.metadata.namespace === metadata.namespace && pool.spec.clusterName === metadata.name,
      )
      .map(summarisePool),
    conditions: status.conditions ?? [],
  };
}

export function nodeTotals({ nodePools }: ClusterSummary): { ready: number; wanted: number } {
  return {
    ready: nodePools.reduce((sum, pool) => sum + pool.readyReplicas, 0),
    wanted: nodePools.reduce((sum, pool) => sum + pool.desiredReplicas, 0),
  };
}

function summarisePool(pool: NodePool): PoolSummary {
  const { metadata, spec, status = {} } = pool;
  return {
    name: metadata.name,
    replicas: spec.replicas ?? spec.autoScaling?.min ?? 0,
    desiredReplicas: wantedSize(pool),
    readyReplicas: status.replicas ?? 0,
    version: status.version ?? null,
    conditions: status.conditions ?? [],
  };
}
