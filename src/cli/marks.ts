// How the CLI recognises what it made for a cluster. It reuses and deletes nothing else.
import { annotations, labels } from '../api/names.ts';
import { keyOf } from '../kube/keys.ts';
import type { KubeObject, Metadata, ObjectRef } from '../kube/resources.ts';

export const markSelector = `${labels.deleteWithCluster}=true`;

export function markedMetadata(name: string, cluster: ObjectRef): Metadata {
  return {
    name,
    namespace: cluster.namespace,
    labels: { [labels.deleteWithCluster]: 'true' },
    annotations: { [annotations.cluster]: keyOf(cluster) },
  };
}

export function belongsTo(cluster: ObjectRef, { metadata }: KubeObject): boolean {
  return metadata.annotations?.[annotations.cluster] === keyOf(cluster);
}

export function isMarkedFor(cluster: ObjectRef, object: KubeObject): boolean {
  return object.metadata.labels?.[labels.deleteWithCluster] === 'true' && belongsTo(cluster, object);
}
