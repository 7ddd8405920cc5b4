import { gateListProblems } from './feature-gates.ts';
import type { HostedCluster } from './hosted-cluster.ts';
import { proxyProblems } from './proxy.ts';
import type { Problem } from './syntax.ts';
import { tlsProfileProblems } from './tls-profile.ts';

export function configurationProblems({ spec }: HostedCluster): Problem[] {
  return [...tlsProfileProblems(spec), ...gateListProblems(spec), ...proxyProblems(spec)];
}

/** The lists that count only under a certain type, where another type is set. */
export function idleConfiguration({ spec: { configuration } }: HostedCluster): string[] {
  const { featureSet, customNoUpgrade: gates } = configuration?.featureGate ?? {};
  const { type, custom } = configuration?.apiServer?.tlsSecurityProfile ?? {};
  return Object.entries({
    'spec.configuration.featureGate.customNoUpgrade (it needs featureSet CustomNoUpgrade)':
      featureSet !== 'CustomNoUpgrade' && (gates?.enabled?.length || gates?.disabled?.length),
    'spec.configuration.apiServer.tlsSecurityProfile.custom (it needs type Custom)':
      type !== 'Custom' && (custom?.ciphers?.length || custom?.minTLSVersion),
  }).flatMap(([path, isIdle]) => (isIdle ? path : []));
}
