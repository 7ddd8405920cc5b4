import type { HostedCluster } from '../../api/hosted-cluster.ts';
import type { Problem } from '../../api/syntax.ts';
import type { Caches } from '../caches.ts';

export function etcdConflicts(_caches: Caches, _cluster: HostedCluster): Problem[] {
  return [];
}
