// The inputs that hold a cluster's storage credentials and its own keys: each one's role, and the keys in it.
import { authorityOf } from '../pki/authority.ts';
import type { KeyPair } from '../pki/certificates.ts';
import type { Values } from './inputs.ts';

export const externalEtcd = {
  role: 'external-etcd',
  ca: 'etcd-client-ca.crt',
  cert: 'etcd-client.crt',
  key: 'etcd-client.key',
};
export const clientCA = { role: 'client-ca', bundle: 'ca-bundle.crt' };
export const signingKey = { role: 'signing-key', key: 'key', old: 'old-key.pub' };
export const adoptedCA = { role: 'adopted-ca', cert: 'tls.crt', key: 'tls.key' };
export const rootCA = { role: 'issuing-ca', cert: 'tls.crt', key: 'tls.key', above: 'ca.crt' };
export const encryption = { role: 'adopted-encryption', file: 'encryption-config.yaml' };

export function pairIn(values: Values, { cert, key }: KeyPair): KeyPair {
  return { cert: values[cert] ?? '', key: values[key] ?? '' };
}

/** cert-manager keeps the root apart from the rest of the chain. */
export function rootIn(values: Values): ReturnType<typeof authorityOf> {
  const { cert, key } = pairIn(values, rootCA);
  return authorityOf({ cert: `${cert}\n${values[rootCA.above] ?? ''}`, key });
}
