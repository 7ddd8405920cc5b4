// What the stock `kubeadm join` reads from a cluster.
import { createHash, X509Certificate } from 'node:crypto';
import type { Subject } from 'kubernetes-types/rbac/v1.d.ts';
import { clusterRoles, configMaps, manifest, type KubeObject } from '../kube/resources.ts';
import { toYaml } from '../kube/yaml.ts';
import { systemNamespace } from './node-daemon.ts';
import { binding, namespaceAccess } from './rbac.ts';

export interface KubeadmInput {
  /** The API server's host and port. */
  endpoint: string;
  version: string;
  serviceCIDRs: string[];
  apiServerCA: string;
  kubeletClientCA: string;
  /** Settings besides those that kubeadm's own layout needs. */
  kubelet: object;
}

export const clusterInfo = { namespace: 'kube-public', name: 'cluster-info' };

/** On a node that kubeadm made, in place of a revision. */
export const kubeadmRevision = 'kubeadm';

/** Only these tokens may read what kubeadm needs. Those of pools may not. */
export const kubeadmJoiners = 'system:bootstrappers:kubeadm:default-node-token';

/** A token's group is all that reaches the operator of the command that made it. A group's name has no dots. */
export function poolGroup(pool: string): string {
  return `system:bootstrappers:hypershift:kubeadm:${pool.replaceAll('.', ':')}`;
}

/** For `--discovery-token-ca-cert-hash`. */
export function publicKeyPin(certificate: string): string {
  const key = new X509Certificate(certificate).publicKey.export({ type: 'spki', format: 'der' });
  return `sha256:${createHash('sha256').update(key).digest('hex')}`;
}

function readable(
  namespace: string,
  files: Record<string, Record<string, string>>,
  by: Subject[],
): KubeObject[] {
  const rules = [
    { apiGroups: [''], resources: ['configmaps'], resourceNames: Object.keys(files), verbs: ['get'] },
  ];
  return [
    ...Object.entries(files).map(([name, data]) =>
      manifest(configMaps, { metadata: { namespace, name }, data }),
    ),
    ...namespaceAccess({ namespace, name: 'kubeadm' }, rules, by),
  ];
}

export function kubeadmObjects(input: KubeadmInput): KubeObject[] {
  // kubeadm has one file for both whom the kubelet believes and who may call it.
  const authorities = Buffer.from(input.apiServerCA + input.kubeletClientCA).toString('base64');
  const cluster = { server: `https://${input.endpoint}`, 'certificate-authority-data': authorities };
  const kubeconfig = toYaml({ apiVersion: 'v1', kind: 'Config', clusters: [{ name: '', cluster }] });
  const clusterConfiguration = toYaml({
    apiVersion: 'kubeadm.k8s.io/v1beta4',
    kind: 'ClusterConfiguration',
    kubernetesVersion: `v${input.version}`,
    controlPlaneEndpoint: input.endpoint,
    networking: { serviceSubnet: input.serviceCIDRs.join(',') },
  });
  const nodeReader = 'hypershift:kubeadm-get-nodes';
  return [
    ...readable(clusterInfo.namespace, { [clusterInfo.name]: { kubeconfig } }, [
      { kind: 'User', name: 'system:anonymous' },
    ]),
    ...readable(
      systemNamespace,
      {
        'kubeadm-config': { ClusterConfiguration: clusterConfiguration },
        'kubelet-config': { kubelet: toYaml(input.kubelet) },
      },
      [kubeadmJoiners, 'system:nodes'].map((name) => ({ kind: 'Group', name })),
    ),
    // It refuses to join under the name of a node that is Ready.
    manifest(clusterRoles, {
      metadata: { name: nodeReader },
      rules: [{ apiGroups: [''], resources: ['nodes'], verbs: ['get'] }],
    }),
    binding('kubeadm-get-nodes', nodeReader, { kind: 'Group', name: kubeadmJoiners }),
  ];
}
