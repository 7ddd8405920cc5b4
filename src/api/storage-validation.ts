import type { HostedCluster } from './hosted-cluster.ts';
import type { Problem } from './syntax.ts';

export function storageProblems(_cluster: HostedCluster): Problem[] {
  return [];
}
