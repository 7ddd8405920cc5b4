import type { HostedCluster } from './hosted-cluster.ts';
import type { Problem } from './syntax.ts';

export function podProblems(_cluster: HostedCluster): Problem[] {
  return [];
}
