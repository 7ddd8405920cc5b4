// Reads the provider Secret, which is always in the deployment's own namespace.
import { no, type Verdict, yes } from '../../api/conditions.ts';
import type { HypershiftDeployment } from '../../api/hypershift-deployment.ts';
import { keyOf } from '../../kube/keys.ts';
import type { Secret } from '../../kube/resources.ts';
import { parseProvider, type Provider, type ProviderKeys } from '../../platforms/aws/provider-secret.ts';
import { creationHint } from '../hosted-cluster/inputs.ts';
import { textsOf } from '../user-objects.ts';

export const providerCondition = 'ProviderSecretConfigured';

export interface ProviderReading {
  verdict: Verdict;
  provider?: Provider;
}

export function readProvider(
  { metadata: { namespace }, spec }: HypershiftDeployment,
  find: (name: string) => Secret | undefined,
  keys: ProviderKeys,
): ProviderReading {
  const refused = (message: string): ProviderReading => ({
    verdict: no(providerCondition, 'MisConfigured', message),
  });
  const name = spec.infrastructure.cloudProvider?.name;
  if (!name) {
    return spec.infrastructure.configure
      ? refused('spec.infrastructure.cloudProvider must name the provider Secret when configure is true.')
      : { verdict: yes(providerCondition, 'NA', 'No provider Secret is named.') };
  }

  const identity = `Secret ${keyOf({ namespace, name })}`;
  const secret = find(name);
  if (!secret) {
    const hint = creationHint(namespace, { kind: 'Secret', name, keys: keys.required });
    return refused(`The provider ${identity} does not exist. ${hint}`);
  }
  const parsed = parseProvider(identity, textsOf(secret), keys);
  return 'problem' in parsed ? refused(parsed.problem) : { verdict: yes(providerCondition), ...parsed };
}
