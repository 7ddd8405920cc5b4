import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { dnsAddress } from '../../api/addresses.ts';
import { toYaml } from '../../kube/yaml.ts';
import { kubeletPath } from '../../node-config/downloads.ts';
import { kubeletFiles } from '../../node-config/paths.ts';
import { issueCertificate, type KeyPair } from '../../pki/certificates.ts';
import { defaultRelease, resolveRelease, type Release } from '../../release/releases.ts';
import { provisionedMarker } from '../init/boot-plan.ts';
import { keepRunning, rootOf } from '../instance/instance.ts';
import { installImage, refreshImage } from '../instance/os-image.ts';
import { pathIn } from '../layout.ts';
import { writeFiles } from '../linux/files.ts';
import { serviceCIDR } from '../network/address-plan.ts';
import type { ManagementNode } from '../topology.ts';
import type { Daemon } from './context.ts';
import { issueKubeconfig } from './credentials.ts';

const kubeconfigFile = '/etc/kubernetes/kubeconfig';
const servingFile = '/etc/kubernetes/serving.pem';

/** A management node is a machine whose files we write ourselves, since no Ignition server exists yet. */
export function runManagementNode(daemon: Daemon, node: ManagementNode, signer: KeyPair): Promise<void> {
  const { home, router, tools, log, signal } = daemon;
  const { name, address } = node;
  const folder = pathIn(home, 'nodes', name);
  const root = rootOf(folder);
  const release = resolveRelease(defaultRelease);

  async function prepare(): Promise<{ ignite: boolean }> {
    const image = { root, hostname: name, address, router: router.plan.router, release, tools };
    if (!existsSync(join(root, provisionedMarker))) installImage(image);
    refreshImage(image);
    const user = { commonName: `system:node:${name}`, groups: ['system:nodes'] };
    const serving = await issueCertificate(signer, { ...user, hosts: [name, address], usages: ['server'] });
    const files = {
      ...configuration(node, release),
      [kubeletFiles.clientCA]: signer.cert,
      [kubeconfigFile]: await issueKubeconfig(signer, router.plan, user),
      [servingFile]: `${serving.cert}\n${serving.key}`,
      [provisionedMarker]: '',
    };
    writeFiles(root, files, 0o600);
    return { ignite: false };
  }

  const onBoot = (failure?: string): void =>
    log[failure ? 'error' : 'info']({ node: name }, failure ?? 'booted');
  return keepRunning(
    { id: name, folder, hostname: name, bridge: 'nodes', address, prepare, onBoot },
    daemon,
    signal,
  );
}

function configuration({ zone }: ManagementNode, release: Release): Record<string, string> {
  const command = [
    kubeletPath(release),
    `--config=${kubeletFiles.config}`,
    `--config-dir=${kubeletFiles.dropIns}`,
    `--kubeconfig=${kubeconfigFile}`,
    `--node-labels=topology.kubernetes.io/region=sandbox,topology.kubernetes.io/zone=${zone}`,
  ];
  return {
    [kubeletFiles.config]: toYaml({
      apiVersion: 'kubelet.config.k8s.io/v1beta1',
      kind: 'KubeletConfiguration',
      authentication: { x509: { clientCAFile: kubeletFiles.clientCA } },
      tlsCertFile: servingFile,
      tlsPrivateKeyFile: servingFile,
      clusterDNS: [dnsAddress(serviceCIDR)],
      clusterDomain: 'cluster.local',
      maxPods: 250,
      serializeImagePulls: false,
      registryPullQPS: 0,
      volumePluginDir: '/var/lib/kubelet/volume-plugins',
    }),
    '/etc/containerd/config.toml': 'version = 2\nimports = ["/etc/containerd/conf.d/*.toml"]\n',
    '/etc/sysctl.d/90-kubernetes.conf':
      'net.ipv4.ip_forward = 1\nnet.bridge.bridge-nf-call-iptables = 1\nnet.bridge.bridge-nf-call-ip6tables = 1\n',
    '/etc/systemd/system-preset/10-sandbox.preset': 'enable kubelet.service\n',
    '/etc/systemd/system/kubelet.service': `[Unit]
Wants=containerd.service
After=containerd.service

[Service]
ExecStart=${command.join(' ')}
Restart=always
RestartSec=1

[Install]
WantedBy=multi-user.target
`,
  };
}
