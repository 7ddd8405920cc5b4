import { toYaml } from '../kube/yaml.ts';
import type { NodeConfig } from './ignition.ts';
import { kubeletFiles } from './paths.ts';

const upstreamServers = '/run/systemd/resolve/resolv.conf';
const dropIn = '/etc/kubernetes/systemd-resolved.conf';

const unit = `[Unit]
Description=Give pods the name servers behind systemd-resolved
After=systemd-resolved.service
Before=kubelet.service
ConditionPathExists=${upstreamServers}

[Service]
Type=oneshot
ExecStart=/bin/cp ${dropIn} ${kubeletFiles.dropIns}/10-systemd-resolved.conf

[Install]
WantedBy=multi-user.target
`;

/** With systemd-resolved, /etc/resolv.conf names a loopback address, which in CoreDNS's pod leads nowhere. */
export function resolver(): NodeConfig {
  const config = {
    apiVersion: 'kubelet.config.k8s.io/v1beta1',
    kind: 'KubeletConfiguration',
    resolvConf: upstreamServers,
  };
  return {
    directories: [],
    files: [{ path: dropIn, contents: toYaml(config) }],
    units: [{ name: 'hypershift-resolver.service', enabled: true, contents: unit }],
  };
}
