import type { EndpointSlice } from 'kubernetes-types/discovery/v1.d.ts';
import { type HostedCluster, hostedClusters } from '../api/hosted-cluster.ts';
import { type HostedControlPlane, hostedControlPlanes } from '../api/hosted-control-plane.ts';
import { type Machine, machines } from '../api/machine.ts';
import { labels } from '../api/names.ts';
import { type NodeGroup, nodeGroups } from '../api/node-group.ts';
import { type NodePool, nodePools } from '../api/node-pool.ts';
import { madeBy, type Shard, shardOf } from '../api/shard.ts';
import { allEntrances } from '../control-plane/activator.ts';
import { type Route, routes } from '../control-plane/published-objects.ts';
import { priorityClassKind } from '../install/priority-classes.ts';
import type { Cache } from '../kube/applier.ts';
import type { Client } from '../kube/client.ts';
import { servedResources } from '../kube/discovery.ts';
import { Informer } from '../kube/informer.ts';
import type { Logger } from '../kube/log.ts';
import * as kinds from '../kube/resources.ts';
import { schedulingFacts } from '../kube/scheduling.ts';
import { serviceNameLabel } from '../kube/well-known-labels.ts';

export interface Caches {
  clusters: Informer<HostedCluster>;
  /** Those of other shards, with little more than their specs. */
  otherClusters: Informer<HostedCluster>;
  /** Those of other shards too, since a pool has no label to say whose it is. */
  pools: Informer<NodePool>;
  controlPlanes: Informer<HostedControlPlane>;
  machines: Informer<Machine>;
  nodeGroups: Informer<NodeGroup>;
  /** Users' ConfigMaps for every pool of a cluster. */
  coreConfigs: Informer<kinds.ConfigMap>;
  namespaces: Informer<kinds.Namespace>;
  secrets: Informer<kinds.Secret>;
  configMaps: Informer<kinds.ConfigMap>;
  services: Informer<kinds.Service>;
  serviceAccounts: Informer;
  roles: Informer;
  roleBindings: Informer;
  deployments: Informer<kinds.Deployment>;
  statefulSets: Informer<kinds.StatefulSet>;
  budgets: Informer;
  networkPolicies: Informer;
  /** Only where the management cluster has OpenShift's Route API. */
  routes?: Informer<Route>;
  /** What stands behind the management cluster's `kubernetes` Service. */
  apiEndpoints: Informer<kinds.Stored<EndpointSlice>>;
  /** What stands behind the Services through which clients reach hosted API servers. */
  entrances: Informer<kinds.Stored<EndpointSlice>>;
  claims: Informer<kinds.PersistentVolumeClaim>;
  pods: Informer<kinds.Pod>;
  nodes: Informer<kinds.Node>;
  priorityClasses: Informer;
}

/** Users' clusters and pools, what decides where pods can run, and of every other kind only what we made. */
export async function startCaches(
  { client, log, shard }: { client: Client; log: Logger; shard?: Shard },
  signal: AbortSignal,
): Promise<Caches> {
  const served = await servedResources(client, routes.apiVersion, signal);
  const ours = <T extends kinds.KubeObject>(
    resource: kinds.Resource<T>,
    transform?: (object: T) => T,
  ): Informer<T> =>
    new Informer(client, resource, {
      log,
      signal,
      labelSelector: madeBy(shard),
      transform,
    });
  return {
    clusters: new Informer(client, hostedClusters, {
      log,
      signal,
      keeps: (cluster) => shardOf(cluster) === shard,
    }),
    otherClusters: new Informer(client, hostedClusters, {
      log,
      signal,
      // No selector will do, since a cluster stays in its shard when its label is removed.
      keeps: (cluster) => shardOf(cluster) !== shard,
      transform: outlineOf,
    }),
    pools: new Informer(client, nodePools, { log, signal }),
    controlPlanes: ours(hostedControlPlanes),
    machines: ours(machines),
    nodeGroups: ours(nodeGroups),
    coreConfigs: new Informer(client, kinds.configMaps, { log, signal, labelSelector: labels.coreConfig }),
    namespaces: ours(kinds.namespaces),
    secrets: ours(kinds.secrets),
    configMaps: ours(kinds.configMaps),
    services: ours(kinds.services),
    serviceAccounts: ours<kinds.KubeObject>(kinds.serviceAccounts),
    roles: ours<kinds.KubeObject>(kinds.roles),
    roleBindings: ours<kinds.KubeObject>(kinds.roleBindings),
    deployments: ours(kinds.deployments),
    statefulSets: ours(kinds.statefulSets),
    budgets: ours<kinds.KubeObject>(kinds.podDisruptionBudgets),
    networkPolicies: ours<kinds.KubeObject>(kinds.networkPolicies),
    ...(served.some(({ kind }) => kind === routes.kind) && { routes: ours(routes) }),
    apiEndpoints: new Informer(client, kinds.endpointSlices, {
      log,
      signal,
      namespace: 'default',
      fieldSelector: 'metadata.name=kubernetes',
    }),
    // Kubernetes gives a Service's slices its labels.
    entrances: new Informer(client, kinds.endpointSlices, {
      log,
      signal,
      labelSelector: `${madeBy(shard)},${serviceNameLabel} in (${allEntrances.join(',')})`,
    }),
    nodes: new Informer(client, kinds.nodes, { log, signal, transform: schedulingFacts }),
    priorityClasses: new Informer<kinds.KubeObject>(client, priorityClassKind, { log, signal }),
    claims: ours(kinds.persistentVolumeClaims),
    // Only their metadata and status are read, and the spec is most of a pod.
    pods: ours(kinds.pods, (pod) => ({ ...pod, spec: undefined })),
  };
}

function outlineOf(cluster: HostedCluster): HostedCluster {
  const { state, shard, conditions = [] } = cluster.status ?? {};
  const available = conditions.filter(({ type }) => type === 'Available');
  return { ...cluster, status: { state, shard, conditions: available } };
}

/** The kinds that we apply and prune. Claims and Machines are not among them, so no pruning can delete one. */
export function appliedCaches(caches: Caches): Cache[] {
  return [
    caches.namespaces,
    caches.controlPlanes,
    caches.secrets,
    caches.configMaps,
    caches.services,
    caches.serviceAccounts,
    caches.roles,
    caches.roleBindings,
    caches.deployments,
    caches.statefulSets,
    caches.budgets,
    caches.nodeGroups,
    caches.networkPolicies,
    caches.entrances,
    ...(caches.routes ? [caches.routes] : []),
  ];
}
