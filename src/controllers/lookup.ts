// How the cached objects of one cluster find each other.
import type { HostedCluster } from '../api/hosted-cluster.ts';
import type { HostedControlPlane } from '../api/hosted-control-plane.ts';
import type { Machine } from '../api/machine.ts';
import { annotations, controlPlaneNamespace, labels } from '../api/names.ts';
import type { NodePool } from '../api/node-pool.ts';
import { shardOf } from '../api/shard.ts';
import { ownerOf } from '../control-plane/control-plane.ts';
import { checkedSuffix, type FindSecret } from '../control-plane/keys.ts';
import { clusterOwner, isOwnedBy } from '../control-plane/ownership.ts';
import { refOf } from '../kube/keys.ts';
import { isFinished } from '../kube/readiness.ts';
import type { Deployment, KubeObject, ObjectRef, Pod, StatefulSet } from '../kube/resources.ts';
import type { Caches } from './caches.ts';

/** The key of the HostedCluster that an object is marked for. */
export function clusterKeyOf({ metadata }: KubeObject): string | undefined {
  return metadata.annotations?.[annotations.cluster];
}

/** A HostedControlPlane counts only in the namespace that was made for its cluster, while that is not being deleted. */
export function controlPlaneIn(caches: Caches, name: string): HostedControlPlane | undefined {
  const namespace = caches.namespaces.get({ name });
  if (!namespace || namespace.metadata.deletionTimestamp) return undefined;
  const controlPlane = caches.controlPlanes.get({
    namespace: name,
    name: refOf(clusterKeyOf(namespace) ?? '').name,
  });
  return controlPlane && isOwnedBy(ownerOf(controlPlane), namespace) ? controlPlane : undefined;
}

export function controlPlaneFor(caches: Caches, cluster: HostedCluster): HostedControlPlane | undefined {
  const controlPlane = controlPlaneIn(caches, controlPlaneNamespace(cluster.metadata));
  return controlPlane && isOwnedBy(clusterOwner(cluster), controlPlane) ? controlPlane : undefined;
}

/** Those of other shards too, for what must be unique in the management cluster. */
export function everyCluster(caches: Caches, namespace?: string): HostedCluster[] {
  return [...caches.clusters.list(namespace), ...caches.otherClusters.list(namespace)];
}

export function poolsOf(caches: Caches, cluster: ObjectRef): NodePool[] {
  return caches.pools.list(cluster.namespace).filter(({ spec }) => spec.clusterName === cluster.name);
}

export function secretsIn(caches: Caches, namespace: string): FindSecret {
  return (name) =>
    caches.secrets.get({ namespace, name: name + checkedSuffix }) ?? caches.secrets.get({ namespace, name });
}

/** The key of the NodePool that an object is marked for. */
export function poolKeyOf({ metadata }: Pick<KubeObject, 'metadata'>): string | undefined {
  return metadata.annotations?.[annotations.nodePool];
}

export function machinesOf(caches: Caches, poolKey: string, namespace: string | undefined): Machine[] {
  return caches.machines.list(namespace).filter((machine) => poolKeyOf(machine) === poolKey);
}

export function clusterOfPool(caches: Caches, { metadata, spec }: NodePool): HostedCluster | undefined {
  return caches.clusters.get({ namespace: metadata.namespace, name: spec.clusterName });
}

export function poolOfMachine(caches: Caches, machine: Machine): NodePool | undefined {
  return caches.pools.get(refOf(poolKeyOf(machine) ?? ''));
}

/** The control-plane namespace of a pool's cluster. Neither need exist. */
export function namespaceOfPool({ metadata, spec }: NodePool): string {
  return controlPlaneNamespace({ namespace: metadata.namespace, name: spec.clusterName });
}

/** The pools of the cluster that has this control-plane namespace. */
export function poolsIn(caches: Caches, name = ''): NodePool[] {
  const namespace = caches.namespaces.get({ name });
  const key = namespace && clusterKeyOf(namespace);
  return key ? poolsOf(caches, refOf(key)) : [];
}

/** Sorts objects from the oldest, and no two alike. */
export function seniority({ metadata }: KubeObject): string {
  return `${metadata.creationTimestamp} ${metadata.uid}`;
}

/**
 * Whether `other` may have had the first claim. Creation times are whole seconds, so within one the operator of
 * another shard may have acted before this cluster existed, whichever of the two sorts first.
 */
export function mayPrecede(other: HostedCluster, cluster: HostedCluster): boolean {
  const isTie = other.metadata.creationTimestamp === cluster.metadata.creationTimestamp;
  return (isTie && shardOf(other) !== shardOf(cluster)) || seniority(other) < seniority(cluster);
}

export function clusterOfObject(caches: Caches, object: KubeObject): HostedCluster | undefined {
  return caches.clusters.get(refOf(clusterKeyOf(object) ?? ''));
}

/** Those of a component that run or may yet, stopping ones included. */
export function podsIn(caches: Caches, namespace: string | undefined, component: string): Pod[] {
  return caches.pods
    .list(namespace)
    .filter((pod) => pod.metadata.labels?.[labels.component] === component && !isFinished(pod));
}

export function workloadIn(
  caches: Caches,
  namespace: string | undefined,
  name: string,
): Deployment | StatefulSet | undefined {
  return caches.deployments.get({ namespace, name }) ?? caches.statefulSets.get({ namespace, name });
}
