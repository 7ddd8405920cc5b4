import { controlPlaneNamespace } from '../../api/names.ts';
import { poolsByCluster } from '../../api/node-pool.ts';
import { pkiOf } from '../../api/pki-settings.ts';
import { certificateDates } from '../../control-plane/certificate-dates.ts';
import { clusterOwner, isOwnedBy } from '../../control-plane/ownership.ts';
import { exposition, type Sample } from '../../kube/exposition.ts';
import { keyOf } from '../../kube/keys.ts';
import { isReady } from '../../kube/readiness.ts';
import {
  clusterLabel,
  type ClusterMetric,
  clusterMetrics,
  managementNodeReady,
  type Observed,
} from '../../monitoring/cluster-metrics.ts';
import type { Context } from '../context.ts';
import { secretsIn } from '../lookup.ts';

/** Read from the caches at each scrape, so what is deleted leaves no series behind. */
export function fleetMetrics({ caches, guests }: Pick<Context, 'caches' | 'guests'>): string {
  const pools = poolsByCluster(caches.pools.list());
  const fleet = caches.clusters.list().map((cluster): Observed => {
    const namespace = controlPlaneNamespace(cluster.metadata);
    // Two clusters can want one namespace, and only one has it.
    const held = caches.namespaces.get({ name: namespace });
    const isOwn = held !== undefined && isOwnedBy(clusterOwner(cluster), held);
    return {
      cluster,
      pools: pools.get(keyOf(cluster.metadata)) ?? [],
      pods: isOwn ? caches.pods.list(namespace) : [],
      certificates: isOwn
        ? certificateDates({ ...cluster.spec, pki: pkiOf(cluster) }, secretsIn(caches, namespace))
        : [],
      nodes: isOwn ? guests.withNodes(namespace)?.nodes.list() : undefined,
    };
  });
  const ofClusters = clusterMetrics.map((metric) =>
    exposition(
      metric,
      fleet.flatMap((observed) => samplesOf(metric, observed)),
    ),
  );
  const ofNodes = caches.nodes
    .list()
    .map((node): Sample => [{ node: node.metadata.name }, Number(isReady(node))]);
  return ofClusters.join('') + exposition(managementNodeReady, ofNodes);
}

function samplesOf({ read }: ClusterMetric, observed: Observed): Sample[] {
  const value = read(observed) ?? [];
  const samples: Sample[] = Array.isArray(value) ? value : [[{}, Number(value)]];
  const own = { [clusterLabel]: keyOf(observed.cluster.metadata) };
  return samples.map(([labels, each]) => [{ ...own, ...labels }, each]);
}
