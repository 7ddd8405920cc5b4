// The keys that are made once per cluster. Everything else in its PKI is issued from these, and can be made again.
import type { HostedControlPlaneSpec } from '../api/hosted-control-plane.ts';
import { contentHash } from '../kube/content-hash.ts';
import { perObject } from '../kube/per-object.ts';
import type { Secret } from '../kube/resources.ts';
import { secretValue, secretValues } from '../kube/secret-data.ts';
import { createServiceAccountKey, createSigner, type KeyPair } from '../pki/certificates.ts';
import { publicKeyOf } from '../pki/inspection.ts';

/** One signer per trust, so that a credential for one door opens no other. */
export const signers = {
  /** The control plane's serving certificates. */
  root: 'root-ca',
  /** What the controller manager signs, kubelets' certificates among them. */
  cluster: 'cluster-signer-ca',
  admin: 'system-admin-signer',
  controlPlane: 'kube-control-plane-signer',
  kubeletClient: 'kube-apiserver-to-kubelet-signer',
  aggregator: 'kas-aggregator-client-signer',
  etcd: 'etcd-signer',
  etcdPeer: 'etcd-peer-signer',
  tunnel: 'konnectivity-signer',
  ignition: 'ignition-server-ca-cert',
} as const;

export type SignerName = (typeof signers)[keyof typeof signers];

export const serviceAccountKey = 'sa-signing-key';

export type KeyName = SignerName | typeof serviceAccountKey;

export const keyNames: KeyName[] = [...Object.values(signers), serviceAccountKey];

/** The keys that one cluster needs. */
export function keyNamesOf({ etcd }: Pick<HostedControlPlaneSpec, 'etcd'>): KeyName[] {
  return keyNames.filter((name) => !etcd.unmanaged || (name !== signers.etcd && name !== signers.etcdPeer));
}

// Each Secret has one active key, and a bundle of all that is trusted, which a rotation can extend.
export const signerFields = {
  cert: 'ca.crt',
  key: 'ca.key',
  bundle: 'ca-bundle.crt',
  /** What a server sends after its own certificate. */
  chain: 'chain.crt',
  /** Present if the CA came from the spec. */
  supplied: 'supplied',
};
export const serviceAccountFields = { key: 'service-account.key', bundle: 'service-account.pub' };

/** Ends the name of our checked copy of a key or certificate that the user supplies. Pods mount only the copy. */
export const checkedSuffix = '-checked';

export type FindSecret = (name: string) => Secret | undefined;

/** A CA that follows another needs a `subject` of its own. */
export async function generateKey(name: KeyName, subject: string = name): Promise<Record<string, string>> {
  if (name === serviceAccountKey) {
    const { key, publicKey } = createServiceAccountKey();
    return { [serviceAccountFields.key]: key, [serviceAccountFields.bundle]: publicKey };
  }
  const { cert, key } = await createSigner(subject);
  return { [signerFields.cert]: cert, [signerFields.key]: key, [signerFields.bundle]: cert };
}

/** Identifies the active key by its public half. Undefined if the key is damaged, or missing from its own bundle. */
export function keyFingerprint(name: KeyName, secret: Secret): string | undefined {
  return (name === serviceAccountKey ? tokenKeyFingerprint : signerFingerprint)(secret);
}

// OpenSSL takes a millisecond to read a key, and every reconciliation asks about all of them.
const tokenKeyFingerprint = perObject((secret: Secret) => {
  const { [serviceAccountFields.key]: key = '', [serviceAccountFields.bundle]: bundle = '' } =
    secretValues(secret);
  const publicKey = publicKeyOf(key);
  return publicKey && bundle.includes(publicKey.trim()) ? contentHash(publicKey, 32) : undefined;
});

const signerFingerprint = perObject((secret: Secret) => {
  const {
    [signerFields.key]: key = '',
    [signerFields.cert]: cert = '',
    [signerFields.bundle]: bundle = '',
  } = secretValues(secret);
  const publicKey = bundle.includes(cert.trim()) && publicKeyOf(key, cert);
  return publicKey ? contentHash(publicKey, 32) : undefined;
});

export function requireValue(find: FindSecret, name: string, field: string): string {
  const value = secretValue(find(name), field);
  if (value === undefined) throw new Error(`Secret ${name} is missing, or has no key "${field}"`);
  return value;
}

export function activeSigner(find: FindSecret, name: SignerName): KeyPair {
  return {
    cert: requireValue(find, name, signerFields.cert),
    key: requireValue(find, name, signerFields.key),
  };
}

export function trustBundle(find: FindSecret, ...names: SignerName[]): string {
  return names.map((name) => `${requireValue(find, name, signerFields.bundle).trim()}\n`).join('');
}
