import type { HostedClusterSpec } from '../api/hosted-cluster.ts';
import { sshKeysIn, sshKeysProblem } from '../api/ssh-keys.ts';
import { messageOf } from '../kube/errors.ts';
import { certificatesToPem, readCertificates } from '../pki/pem.ts';
import { readAuditReceiver } from './audit-receiver.ts';
import type { Inputs, Reference } from './inputs.ts';

export const auditWebhook = { role: 'audit-webhook', key: 'webhook-kubeconfig' };
export const trustBundle = { role: 'trust-bundle', key: 'ca-bundle.crt' };
const sshKey = { role: 'ssh-key', key: 'id_rsa.pub' };
const proxyCA = { role: 'proxy-ca', key: trustBundle.key };

// Both bundles go into one ConfigMap with the rest of a node's config, base64-encoded twice.
const maxBundleKiB = 256;

export function settingReferences(spec: HostedClusterSpec): Reference[] {
  return [
    {
      role: auditWebhook.role,
      path: 'spec.auditWebhook',
      kind: 'Secret',
      name: spec.auditWebhook?.name,
      keys: [auditWebhook.key],
      problem: (values) => receiverProblem(values[auditWebhook.key] ?? ''),
    },
    bundle(trustBundle, 'spec.additionalTrustBundle', spec.additionalTrustBundle?.name),
    bundle(proxyCA, 'spec.configuration.proxy.trustedCA', spec.configuration?.proxy?.trustedCA?.name),
    {
      role: sshKey.role,
      path: 'spec.sshKey',
      kind: 'Secret',
      name: spec.sshKey?.name,
      keys: [sshKey.key],
      problem: (values) => sshKeysProblem(values[sshKey.key]),
    },
  ];
}

export function sshKeys(inputs: Inputs): string[] {
  return sshKeysIn(inputs[sshKey.role]?.values[sshKey.key] ?? '');
}

/** What nodes trust besides their system's authorities, as PEM. */
export function additionalCAs(inputs: Inputs): string | undefined {
  const bundles = new Set([trustBundle, proxyCA].map(({ role, key }) => inputs[role]?.values[key] ?? ''));
  return certificatesToPem([...bundles].flatMap((text) => readCertificates(text) ?? [])) || undefined;
}

function bundle({ role, key }: typeof trustBundle, path: string, name: string | undefined): Reference {
  return {
    role,
    path,
    kind: 'ConfigMap',
    name,
    keys: [key],
    problem: (values) => bundleProblem(values[key]),
  };
}

function bundleProblem(text = ''): string | undefined {
  if (Buffer.byteLength(text) > maxBundleKiB * 1024) {
    return `is larger than ${maxBundleKiB} KiB. Leave out the public authorities, which nodes trust already.`;
  }
  if (text.includes('PRIVATE KEY-----')) return 'holds a private key. Leave only certificates in it.';
  const certificates = readCertificates(text);
  if (!certificates) return 'holds a PEM block that is damaged, or is not a certificate.';
  return certificates.length > 0 ? undefined : 'holds no certificate (-----BEGIN CERTIFICATE-----).';
}

function receiverProblem(kubeconfig: string): string | undefined {
  try {
    readAuditReceiver(kubeconfig);
    return undefined;
  } catch (error) {
    return `has an unusable ${messageOf(error)}.`;
  }
}
