import { labels } from '../api/names.ts';
import { toYaml } from '../kube/yaml.ts';
import type { Release } from '../release/releases.ts';
import { installUnit, kubeletPath } from './downloads.ts';
import type { NodeConfig } from './ignition.ts';
import { ipv6, type NodeNetwork } from './ipv6.ts';

export const kubeletFiles = {
  config: '/etc/kubernetes/kubelet.yaml',
  dropIns: '/etc/kubernetes/kubelet.conf.d',
  bootstrapKubeconfig: '/etc/kubernetes/bootstrap-kubeconfig',
  /** Who may call the kubelet. */
  clientCA: '/etc/kubernetes/ca.crt',
  pullSecret: '/var/lib/kubelet/config.json',
};

export interface KubeletInput {
  release: Release;
  nodePoolName: string;
  dnsAddress: string;
  network?: NodeNetwork;
}

function unit({ release, nodePoolName }: KubeletInput, launch: string[]): string {
  const command = [
    ...launch,
    kubeletPath(release),
    `--config=${kubeletFiles.config}`,
    `--config-dir=${kubeletFiles.dropIns}`,
    `--bootstrap-kubeconfig=${kubeletFiles.bootstrapKubeconfig}`,
    '--kubeconfig=/var/lib/kubelet/kubeconfig',
    `--node-labels=${labels.nodePool}=${nodePoolName}`,
  ];
  return `[Unit]
Description=Kubernetes node agent
Wants=containerd.service ${installUnit}
After=containerd.service ${installUnit}
StartLimitIntervalSec=0

[Service]
ExecStart=${command.join(' ')}
Restart=always
RestartSec=2

[Install]
WantedBy=multi-user.target
`;
}

export function kubelet(input: KubeletInput): NodeConfig {
  const config = {
    apiVersion: 'kubelet.config.k8s.io/v1beta1',
    kind: 'KubeletConfiguration',
    authentication: {
      anonymous: { enabled: false },
      webhook: { enabled: true },
      x509: { clientCAFile: kubeletFiles.clientCA },
    },
    authorization: { mode: 'Webhook' },
    cgroupDriver: 'systemd',
    containerRuntimeEndpoint: 'unix:///run/containerd/containerd.sock',
    clusterDNS: [input.dnsAddress],
    clusterDomain: 'cluster.local',
    rotateCertificates: true,
    serverTLSBootstrap: true,
    serializeImagePulls: false,
    // The default is under /usr, which is read-only on hosts made for containers.
    volumePluginDir: '/var/lib/kubelet/volume-plugins',
  };
  const { launch, files, units } = ipv6(input.network);
  return {
    directories: [kubeletFiles.dropIns],
    files: [{ path: kubeletFiles.config, contents: toYaml(config) }, ...files],
    units: [{ name: 'kubelet.service', enabled: true, contents: unit(input, launch) }, ...units],
  };
}
