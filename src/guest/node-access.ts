import { randomBytes } from 'node:crypto';
import { manifest, secrets, type KubeObject, type Secret } from '../kube/resources.ts';
import { encodeData } from '../kube/secret-data.ts';
import { systemNamespace } from './node-daemon.ts';
import { binding } from './rbac.ts';

export const kubeletClientUser = 'system:kube-apiserver:kubelet-client';
export const joiningNodes = 'system:bootstrappers:hypershift:nodes';
export const bootstrapTokenPrefix = 'bootstrap-token-';

export interface BootstrapToken {
  /** `<id>.<secret>` */
  token: string;
  /** An RFC 3339 time. Absent only until a token of an earlier operator's is given one. */
  expires?: string | undefined;
}

/** The standard roles for TLS bootstrap, and the API server's right to call kubelets. */
export function nodeAccess(): KubeObject[] {
  const approve = 'system:certificates.k8s.io:certificatesigningrequests';
  return [
    binding('kubelet-bootstrap', 'system:node-bootstrapper', { kind: 'Group', name: joiningNodes }),
    binding('node-client-approval', `${approve}:nodeclient`, { kind: 'Group', name: joiningNodes }),
    binding('node-client-renewal', `${approve}:selfnodeclient`, { kind: 'Group', name: 'system:nodes' }),
    binding('kubelet-client', 'system:kubelet-api-admin', { kind: 'User', name: kubeletClientUser }),
  ];
}

// Kubernetes wants 6 and 16 characters from [a-z0-9].
export function newBootstrapToken(): string {
  const digits = BigInt(`0x${randomBytes(32).toString('hex')}`).toString(36);
  return `${digits.slice(-6)}.${digits.slice(-22, -6)}`;
}

/** Makes the API server accept a token. `more` adds to its settings, or replaces them. */
export function bootstrapTokenSecret(
  { token, expires }: BootstrapToken,
  more: Record<string, string> = {},
): Secret {
  const [id = '', secret = ''] = token.split('.');
  return manifest(secrets, {
    metadata: { name: bootstrapTokenPrefix + id, namespace: systemNamespace },
    type: 'bootstrap.kubernetes.io/token',
    data: encodeData({
      'token-id': id,
      'token-secret': secret,
      'usage-bootstrap-authentication': 'true',
      'auth-extra-groups': joiningNodes,
      ...(expires && { expiration: expires }),
      ...more,
    }),
  });
}
