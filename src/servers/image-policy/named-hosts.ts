// The hosted cluster's users choose registries and signature stores too, and must not reach the management network so.
import { readPolicy } from '../../api/image-policy-rules.ts';
import type { VerifierConfig } from '../../control-plane/image-policy-config.ts';

/** Whether the HostedCluster itself names a host: in a rule, as `*.domain` there, as a mirror or as a signature store. */
export function namedHosts({
  rules,
  imageContentSources,
}: Pick<VerifierConfig, 'rules' | 'imageContentSources'>): (host: string) => boolean {
  const repositories = [
    ...rules.flatMap(({ name }) => (name.includes('/') ? name : [])),
    ...imageContentSources.flatMap(({ mirrors = [] }) => mirrors),
  ];
  const stores = rules.flatMap(({ policy }) => readPolicy(policy, '').policy?.simple?.storeURL ?? []);
  const named = [...repositories.map((each) => `https://${each}`), ...stores].flatMap(
    (url) => URL.parse(url)?.hostname.replaceAll(/[[\]]/g, '') ?? [],
  );
  return (host) =>
    named.some((each) => (each.startsWith('*.') ? host.endsWith(each.slice(1)) : each === host));
}
