// What the operator reports of each cluster.
import { backupCondition } from '../api/backup.ts';
import { findCondition, isTrue } from '../api/conditions.ts';
import { lastCompleted } from '../api/history.ts';
import type { HostedCluster } from '../api/hosted-cluster.ts';
import type { NodePool } from '../api/node-pool.ts';
import { secondsToReady } from '../api/start-up.ts';
import type { CertificateDate } from '../control-plane/certificate-dates.ts';
import type { Family, Sample } from '../kube/exposition.ts';
import { isReady } from '../kube/readiness.ts';
import type { Node, Pod } from '../kube/resources.ts';

/** On every series that is about one cluster: `<namespace>/<name>`. Many sites use `cluster` for the management cluster. */
export const clusterLabel = 'hosted_cluster';

export interface Observed {
  cluster: HostedCluster;
  pools: NodePool[];
  /** Of its control plane. */
  pods: Pod[];
  certificates: CertificateDate[];
  /** Undefined while its API server cannot be watched. */
  nodes: Node[] | undefined;
}

export interface ClusterMetric extends Family {
  /** Undefined leaves the series out. */
  read: (observed: Observed) => number | boolean | Sample[] | undefined;
}

export const managementNodeReady: Family = {
  name: 'hypershift_management_node_ready',
  help: '1 if this node of the management cluster is Ready.',
};

const secondsOf = (time: string | undefined): number | undefined =>
  time ? Date.parse(time) / 1000 : undefined;

function holds(object: HostedCluster | NodePool, type: string): boolean | undefined {
  const { status = 'Unknown' } = findCondition(object, type) ?? {};
  return status === 'Unknown' ? undefined : status === 'True';
}

function ofCondition(name: string, type: string, help: string): ClusterMetric {
  return { name, help, read: ({ cluster }) => holds(cluster, type) };
}

function ofPools(name: string, help: string, read: (pool: NodePool) => number | boolean): ClusterMetric {
  return {
    name,
    help,
    read: ({ pools }) => pools.map((pool) => [{ node_pool: pool.metadata.name }, Number(read(pool))]),
  };
}

function earliestExpiries({ certificates }: Observed): Sample[] {
  const byExpiry = certificates.toSorted((a, b) => a.expiresAt - b.expiresAt);
  return [true, false].flatMap((renews): Sample[] => {
    const first = byExpiry.find((each) => each.renews === renews);
    const renewal = renews ? 'automatic' : 'manual';
    return first ? [[{ certificate: first.name, renewal }, first.expiresAt / 1000]] : [];
  });
}

function restarts({ pods }: Observed): Sample[] {
  return pods.flatMap(({ metadata, status }) =>
    [...(status?.initContainerStatuses ?? []), ...(status?.containerStatuses ?? [])]
      .filter(({ restartCount }) => restartCount > 0)
      .map(({ name, restartCount }): Sample => [{ pod: metadata.name, container: name }, restartCount]),
  );
}

export const clusterMetrics: ClusterMetric[] = [
  {
    name: 'hypershift_cluster_info',
    help: 'Always 1. The labels give its platform, release and version.',
    read: ({ cluster: { spec, status } }) => {
      const { version = '' } = lastCompleted(status?.version?.history) ?? {};
      return [[{ platform: spec.platform.type, release: spec.release.image, version }, 1]];
    },
  },
  {
    name: 'hypershift_cluster_available',
    help: '1 while it is Available.',
    read: ({ cluster }) => isTrue(cluster, 'Available'),
  },
  {
    name: 'hypershift_cluster_initialized',
    help: '1 once it has run a release in full.',
    read: ({ cluster }) => lastCompleted(cluster.status?.version?.history) !== undefined,
  },
  {
    name: 'hypershift_cluster_asleep',
    help: '1 while its pods are stopped for sleep or start after it, and once it has moved away.',
    read: ({ cluster }) =>
      cluster.status?.state?.run !== undefined || findCondition(cluster, 'Available')?.reason === 'Detached',
  },
  ofCondition('hypershift_cluster_degraded', 'Degraded', '1 while it is Degraded.'),
  ofCondition('hypershift_cluster_progressing', 'Progressing', '1 while a change is being rolled out.'),
  {
    name: 'hypershift_cluster_time_to_ready_seconds',
    help: 'From its creation until it was first Available.',
    read: ({ cluster }) => secondsToReady(cluster),
  },
  {
    name: 'hypershift_cluster_deletion_timestamp_seconds',
    help: 'When its deletion began.',
    read: ({ cluster }) => secondsOf(cluster.metadata.deletionTimestamp),
  },
  ofCondition(
    'hypershift_cluster_etcd_quorum',
    'EtcdQuorumAvailable',
    '1 while its managed etcd has a quorum.',
  ),
  ofCondition(
    'hypershift_cluster_tunnel_available',
    'DataPlaneConnectionAvailable',
    '1 while its API server reaches a kubelet.',
  ),
  {
    name: 'hypershift_cluster_certificate_expiry_timestamp_seconds',
    help: 'When the first certificate expires, among those that the operator renews and among the others.',
    read: earliestExpiries,
  },
  ofCondition(
    'hypershift_cluster_backup_succeeded',
    backupCondition,
    '0 if its last scheduled backup failed.',
  ),
  {
    name: 'hypershift_cluster_backup_timestamp_seconds',
    help: 'The moment whose data its newest backup holds.',
    read: ({ cluster }) => secondsOf(cluster.status?.backup?.lastSuccess?.time),
  },
  {
    name: 'hypershift_cluster_container_restarts_total',
    help: 'Restarts of each container of its control plane that has had any.',
    read: restarts,
  },
  {
    name: 'hypershift_cluster_nodes',
    help: 'Its nodes, by whether they are Ready.',
    read: ({ nodes }) =>
      nodes &&
      [true, false].map((ready) => [
        { ready: String(ready) },
        nodes.filter((node) => isReady(node) === ready).length,
      ]),
  },
  ofPools(
    'hypershift_node_pool_desired_replicas',
    'How many nodes a pool should have.',
    ({ spec, status }) => status?.desiredReplicas ?? spec.replicas ?? 0,
  ),
  ofPools(
    'hypershift_node_pool_ready_replicas',
    'How many of its nodes are Ready.',
    ({ status }) => status?.replicas ?? 0,
  ),
  ofPools(
    'hypershift_node_pool_rollout_stalled',
    '1 while its new revision does not become Ready.',
    (pool) => holds(pool, 'RolloutHealthy') === false,
  ),
];
