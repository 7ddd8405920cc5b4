// Reads the provider Secret, which is always in the deployment's own namespace.
import { no, type Verdict, yes } from '../../api/conditions.ts';
import type { HypershiftDeployment } from '../../api/hypershift-deployment.ts';
import { pullSecretProblem } from '../../api/pull-secret.ts';
import { sshKeysProblem } from '../../api/ssh-keys.ts';
import { dnsSubdomainProblem } from '../../api/syntax.ts';
import { keyOf } from '../../kube/controller.ts';
import type { Secret } from '../../kube/resources.ts';
import { readCertificates } from '../../pki/pem.ts';
import { creationHint, keyProblem } from '../hosted-cluster/inputs.ts';
import { textsOf } from '../user-objects.ts';

export const providerCondition = 'ProviderSecretConfigured';

type Check = (value: string) => string | false | undefined;

const token: Check = (value) => !/^[!-~]+$/.test(value) && 'has a space or a character that is not ASCII';

/** Each says what is wrong with a value, and never quotes a secret. */
const checks = {
  aws_access_key_id: token,
  aws_secret_access_key: token,
  aws_session_token: token,
  endpoint: (value) =>
    !(/^https:\/\/[^\s/@][^\s@]*$/.test(value) && URL.canParse(value)) &&
    'must be a URL that starts with https://',
  'ca.crt': (value) =>
    (value.includes('PRIVATE KEY-----') || !readCertificates(value)?.length) &&
    'must hold only PEM certificates',
  baseDomain: (value) =>
    dnsSubdomainProblem(value.toLowerCase().replace(/\.$/, '')) && 'must be a DNS name, such as example.com',
  pullSecret: pullSecretProblem,
  'ssh-publickey': (value) => sshKeysProblem(value)?.replace(/\.$/, ''),
} satisfies Record<string, Check>;

export type ProviderKey = keyof typeof checks;

export interface Provider {
  /** Such as "Secret clusters/aws". */
  identity: string;
  /** Trimmed, and never empty. */
  values: Partial<Record<ProviderKey, string>>;
}

export interface ProviderKeys {
  required: ProviderKey[];
  optional: ProviderKey[];
}

/** All that is needed in order to call AWS. */
export const accessKeys: ProviderKeys = {
  required: ['aws_access_key_id', 'aws_secret_access_key'],
  optional: ['aws_session_token', 'endpoint', 'ca.crt'],
};

export interface ProviderReading {
  verdict: Verdict;
  provider?: Provider;
}

export function readProvider(
  { metadata: { namespace }, spec }: HypershiftDeployment,
  find: (name: string) => Secret | undefined,
  { required, optional }: ProviderKeys,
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
    const hint = creationHint(namespace, { kind: 'Secret', name, keys: required });
    return refused(`The provider ${identity} does not exist. ${hint}`);
  }
  const texts = textsOf(secret);
  const lacking = keyProblem(texts, { keys: required });
  if (lacking) return refused(`The provider ${identity} ${lacking}`);

  const values: Provider['values'] = {};
  for (const key of [...required, ...optional]) {
    const value = texts[key]?.trim();
    const problem = value ? checks[key](value) : required.includes(key) && 'is empty';
    if (problem) return refused(`The key "${key}" of the provider ${identity} ${problem}.`);
    if (value) values[key] = value;
  }
  return { verdict: yes(providerCondition), provider: { identity, values } };
}
