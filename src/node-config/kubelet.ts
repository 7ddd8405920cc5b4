import { labels } from '../api/names.ts';
import { toYaml } from '../kube/yaml.ts';
import type { Release } from '../release/releases.ts';
import { type Cloud, cloudKubelet } from './cloud.ts';
import { installUnit, kubeletPath } from './downloads.ts';
import type { NodeConfig, NodeFile } from './ignition.ts';
import { ipv6, type NodeNetwork } from './ipv6.ts';
import { kubeletFiles } from './paths.ts';
import { taintMarks, type Taint } from './taints.ts';

/** Labels of ours that a node registers with. */
type Marks = Record<string, string>;

export interface KubeletInput {
  release: Release;
  nodePoolName: string;
  dnsAddress: string;
  network?: NodeNetwork;
  /** No part of a revision: a cluster's platform never changes. */
  cloud?: Cloud | undefined;
  /** No part of a revision: the operator changes them on running nodes. */
  taints?: Taint[];
}

export function kubeletDropIn(name: string, settings: object): NodeFile {
  const config = { apiVersion: 'kubelet.config.k8s.io/v1beta1', kind: 'KubeletConfiguration', ...settings };
  return { path: `${kubeletFiles.dropIns}/${name}.conf`, contents: toYaml(config) };
}

function unit(
  { release, nodePoolName, taints = [] }: KubeletInput,
  { launch, flags }: { launch: string[]; flags: string[] },
  marks: Marks,
): string {
  // The pool's own labels come from the operator, since a kubelet may not give itself most that Kubernetes knows.
  const nodeLabels = Object.entries({ [labels.nodePool]: nodePoolName, ...marks, ...taintMarks(taints) });
  const command = [
    ...launch,
    kubeletPath(release),
    `--config=${kubeletFiles.config}`,
    `--config-dir=${kubeletFiles.dropIns}`,
    `--bootstrap-kubeconfig=${kubeletFiles.bootstrapKubeconfig}`,
    `--kubeconfig=${kubeletFiles.kubeconfig}`,
    `--node-labels=${nodeLabels.map((pair) => pair.join('=')).join(',')}`,
    ...flags,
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

// No container outlives a boot, and a kubelet refuses to start on the checkpoint of another policy.
const resetUnit = `[Unit]
Description=Forget the CPUs and memory that the last boot assigned
Before=kubelet.service

[Service]
Type=oneshot
RemainAfterExit=yes
ExecStart=/bin/rm -f /var/lib/kubelet/cpu_manager_state /var/lib/kubelet/memory_manager_state

[Install]
WantedBy=multi-user.target
`;

export function kubeletConfiguration(dnsAddress: string, clientCAFile: string): object {
  return {
    apiVersion: 'kubelet.config.k8s.io/v1beta1',
    kind: 'KubeletConfiguration',
    authentication: {
      anonymous: { enabled: false },
      webhook: { enabled: true },
      x509: { clientCAFile },
    },
    authorization: { mode: 'Webhook' },
    cgroupDriver: 'systemd',
    containerRuntimeEndpoint: 'unix:///run/containerd/containerd.sock',
    clusterDNS: [dnsAddress],
    clusterDomain: 'cluster.local',
    rotateCertificates: true,
    serverTLSBootstrap: true,
    serializeImagePulls: false,
    // The default is under /usr, which is read-only on hosts made for containers.
    volumePluginDir: '/var/lib/kubelet/volume-plugins',
  };
}

export function kubelet(input: KubeletInput, marks: Marks): NodeConfig {
  const config = {
    ...kubeletConfiguration(input.dnsAddress, kubeletFiles.clientCA),
    registerWithTaints: input.taints?.length ? input.taints : undefined,
  };
  const { launch, files, units } = ipv6(input.network);
  const cloud = cloudKubelet(input.cloud, { hasNodeIP: launch.length > 0 });
  const command = { launch: [...cloud.launch, ...launch], flags: cloud.flags };
  return {
    directories: [kubeletFiles.dropIns],
    files: [{ path: kubeletFiles.config, contents: toYaml(config) }, ...files, ...cloud.files],
    units: [
      { name: 'kubelet.service', enabled: true, contents: unit(input, command, marks) },
      { name: 'hypershift-reset.service', enabled: true, contents: resetUnit },
      ...units,
    ],
  };
}
