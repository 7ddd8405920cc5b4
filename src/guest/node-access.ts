import { manifest, secrets, type KubeObject } from '../kube/resources.ts';
import { encodeData } from '../kube/secret-data.ts';
import { systemNamespace } from './node-daemon.ts';
import { binding } from './rbac.ts';

export const kubeletClientUser = 'system:kube-apiserver:kubelet-client';
const joiningNodes = 'system:bootstrappers:hypershift:nodes';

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

/** Makes the API server accept a token of the form `<id>.<secret>`. */
export function bootstrapTokenSecret(token: string): KubeObject {
  const [id = '', secret = ''] = token.split('.');
  return manifest(secrets, {
    metadata: { name: `bootstrap-token-${id}`, namespace: systemNamespace },
    type: 'bootstrap.kubernetes.io/token',
    data: encodeData({
      'token-id': id,
      'token-secret': secret,
      'usage-bootstrap-authentication': 'true',
      'auth-extra-groups': joiningNodes,
    }),
  });
}
