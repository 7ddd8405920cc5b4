// The provider-connection Secret, as a HypershiftDeployment and `--secret-creds` both read it.
import { pullSecretProblem } from '../../api/pull-secret.ts';
import { sshKeysProblem } from '../../api/ssh-keys.ts';
import { dnsSubdomainProblem } from '../../api/syntax.ts';
import { keyProblem } from '../../kube/secret-data.ts';
import { readCertificates } from '../../pki/pem.ts';
import type { AwsAccess } from './clients.ts';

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

type ProviderKey = keyof typeof checks;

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

/** `texts` is the Secret's data. A problem is a sentence, and quotes no value. */
export function parseProvider(
  identity: string,
  texts: Record<string, string>,
  { required, optional }: ProviderKeys,
): { provider: Provider } | { problem: string } {
  const lack = keyProblem(texts, required);
  if (lack) return { problem: `The provider ${identity} ${lack}` };
  const values: Provider['values'] = {};
  for (const key of [...required, ...optional]) {
    const value = texts[key]?.trim();
    const problem = value ? checks[key](value) : required.includes(key) && 'is empty';
    if (problem) return { problem: `The key "${key}" of the provider ${identity} ${problem}.` };
    if (value) values[key] = value;
  }
  return { provider: { identity, values } };
}

/** For a provider that was read with `accessKeys`. */
export function accessOf({
  identity,
  values,
}: Provider): Pick<AwsAccess, 'identity' | 'credentials' | 'endpoints' | 'ca'> {
  const credentials = {
    accessKeyId: values.aws_access_key_id ?? '',
    secretAccessKey: values.aws_secret_access_key ?? '',
    ...(values.aws_session_token && { sessionToken: values.aws_session_token }),
  };
  return { identity, credentials, endpoints: { '*': values.endpoint }, ca: values['ca.crt'] };
}
