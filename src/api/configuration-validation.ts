import { gateListProblems } from './feature-gates.ts';
import type { HostedCluster } from './hosted-cluster.ts';
import { proxyProblems } from './proxy.ts';
import type { Problem } from './syntax.ts';
import { tlsProfileProblems } from './tls-profile.ts';

export function configurationProblems({ spec }: HostedCluster): Problem[] {
  return [...tlsProfileProblems(spec), ...gateListProblems(spec), ...proxyProblems(spec)];
}
