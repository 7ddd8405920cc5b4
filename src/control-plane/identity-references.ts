import type { HostedClusterSpec } from '../api/hosted-cluster.ts';
import { isKeyPair } from '../pki/inspection.ts';
import type { Reference } from './inputs.ts';

export const externalEtcd = {
  role: 'external-etcd',
  ca: 'etcd-client-ca.crt',
  cert: 'etcd-client.crt',
  key: 'etcd-client.key',
};

export function identityReferences(spec: HostedClusterSpec): Reference[] {
  return [
    {
      role: externalEtcd.role,
      path: 'spec.etcd.unmanaged.tls.clientSecret',
      kind: 'Secret',
      name: spec.etcd.unmanaged?.tls.clientSecret.name,
      keys: [externalEtcd.ca, externalEtcd.cert, externalEtcd.key],
      problem: ({ [externalEtcd.cert]: cert = '', [externalEtcd.key]: key = '' }) =>
        isKeyPair({ cert, key }) ? undefined : 'does not hold a certificate and its key.',
    },
  ];
}
