// Several operators can share a management cluster. Each has a shard's name, but for the first, whose shard is undefined.
import { isRecord } from '../kube/json.ts';
import type { KubeObject } from '../kube/resources.ts';
import { findCondition } from './conditions.ts';
import type { HostedCluster } from './hosted-cluster.ts';
import { labels, managedBy } from './names.ts';
import { type Problem, problemsAt } from './syntax.ts';

export type Shard = string | undefined;

export function shardLabelOf({ metadata }: Pick<KubeObject, 'metadata'>): Shard {
  return metadata.labels?.[labels.shard] || undefined;
}

/** The label counts only until an operator has reported on the cluster, since no other can see what that one has made. */
export function shardOf(cluster: HostedCluster): Shard {
  return findCondition(cluster, 'Available') ? cluster.status?.shard : shardLabelOf(cluster);
}

export function shardChangeProblems(cluster: HostedCluster): Problem[] {
  const shard = shardOf(cluster);
  return problemsAt(
    `metadata.labels["${labels.shard}"]`,
    shard !== shardLabelOf(cluster) &&
      `cannot change once the cluster exists. ${shard ? `Set it back to ${shard}` : 'Remove it'}.`,
  );
}

export function shardSelector(shard: Shard): string {
  return shard ? `${labels.shard}=${shard}` : `!${labels.shard}`;
}

/** Selects what one operator has made. */
export function madeBy(shard: Shard): string {
  return `${labels.managedBy}=${managedBy},${shardSelector(shard)}`;
}

/** For an object of a shard's that has no namespace to keep it apart. */
export function nameInShard(name: string, shard: Shard): string {
  return shard ? `${name}-${shard}` : name;
}

interface Labelled {
  metadata?: { labels?: Record<string, string> | undefined } | undefined;
  spec?: unknown;
}

/** Labels an object, and the pods or machines that it is a template for. */
export function inShard<T extends Labelled>(shard: Shard, object: T): T {
  if (!shard) return object;
  const { metadata, spec } = object;
  return {
    ...object,
    metadata: { ...metadata, labels: { ...metadata?.labels, [labels.shard]: shard } },
    ...(isRecord(spec) &&
      isRecord(spec.template) &&
      spec.template.metadata !== undefined && { spec: { ...spec, template: inShard(shard, spec.template) } }),
  };
}
