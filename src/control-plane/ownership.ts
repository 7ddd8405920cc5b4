import type { HostedCluster } from '../api/hosted-cluster.ts';
import { annotations, controlPlaneNamespace, labels, managedBy } from '../api/names.ts';
import { inShard, type Shard, shardOf } from '../api/shard.ts';
import { keyOf } from '../kube/keys.ts';
import { type KubeObject, manifest, type Namespace, namespaces } from '../kube/resources.ts';

/** A cluster's identity, and the namespace in which its object is to be made. */
export interface Owner {
  /** `<namespace>/<name>` of the HostedCluster. */
  cluster: string;
  clusterID: string;
  shard?: Shard;
  namespace?: string;
}

export type PlacedOwner = Owner & { namespace: string };

/**
 * Marks an object as a cluster's. We set no owner references: they tie an object to a UID,
 * and deleting a HostedControlPlane by mistake would then take the keys and the data with it.
 * Only an object with a `component` is ever pruned.
 */
export function ownedBy<T extends KubeObject>(owner: Owner, object: T, component?: string): T {
  const { metadata } = object;
  return inShard(owner.shard, {
    ...object,
    metadata: {
      ...metadata,
      ...(owner.namespace && { namespace: owner.namespace }),
      labels: {
        ...metadata.labels,
        [labels.managedBy]: managedBy,
        [labels.clusterID]: owner.clusterID,
        ...(component && { [labels.component]: component }),
      },
      annotations: { ...metadata.annotations, [annotations.cluster]: owner.cluster },
    },
  });
}

// Both must match. Anyone can copy a clusterID into a spec, and a name can be used again by a new cluster.
export function isOwnedBy(owner: Owner, { metadata }: KubeObject): boolean {
  return (
    metadata.labels?.[labels.clusterID] === owner.clusterID &&
    metadata.annotations?.[annotations.cluster] === owner.cluster
  );
}

export function clusterOwner(cluster: HostedCluster): Owner {
  return {
    cluster: keyOf(cluster.metadata),
    clusterID: cluster.spec.clusterID ?? '',
    shard: shardOf(cluster),
  };
}

/** The owner of what is in a cluster's control-plane namespace. */
export function ownerIn(cluster: HostedCluster): PlacedOwner {
  return { ...clusterOwner(cluster), namespace: controlPlaneNamespace(cluster.metadata) };
}

export function namespaceFor(cluster: HostedCluster): Namespace {
  const metadata = {
    name: controlPlaneNamespace(cluster.metadata),
    labels: { [labels.controlPlane]: 'true', 'pod-security.kubernetes.io/enforce': 'restricted' },
  };
  return ownedBy(clusterOwner(cluster), manifest(namespaces, { metadata }));
}
