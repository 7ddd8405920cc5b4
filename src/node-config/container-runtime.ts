import type { Locations } from '../release/image-rewriting.ts';
import type { Release } from '../release/releases.ts';
import type { NodeConfig } from './ignition.ts';
import { containerdConfigFile, containerdDropIns, unitDropIns } from './paths.ts';
import { credentialTables, hostsFiles, hostsFolder } from './registry-mirrors.ts';

// Version 2 is the format that containerd 1.6 to 2.x all read.
function containerdConfig(release: Release): string {
  return `version = 2
imports = ["${containerdDropIns}/*.toml"]

[plugins."io.containerd.grpc.v1.cri"]
sandbox_image = ${JSON.stringify(release.images.pause)}

[plugins."io.containerd.grpc.v1.cri".containerd.runtimes.runc]
runtime_type = "io.containerd.runc.v2"

[plugins."io.containerd.grpc.v1.cri".containerd.runtimes.runc.options]
SystemdCgroup = true

[plugins."io.containerd.grpc.v1.cri".cni]
bin_dir = "/opt/cni/bin"
conf_dir = "/etc/cni/net.d"

[plugins."io.containerd.grpc.v1.cri".registry]
config_path = "${hostsFolder}"
`;
}

const kernelSettings = `net.ipv4.ip_forward = 1
net.bridge.bridge-nf-call-iptables = 1
net.bridge.bridge-nf-call-ip6tables = 1
`;

/** Configures the containerd that the operating system brings, and the kernel for pods. */
export function containerRuntime(
  release: Release,
  locations: Locations = { registryOverrides: [] },
  pullSecret = '',
): NodeConfig {
  const credentials = credentialTables(locations, release.images.pause, pullSecret);
  return {
    directories: [containerdDropIns],
    files: [
      {
        path: containerdConfigFile,
        contents: containerdConfig(release) + credentials,
        ...(credentials && { mode: 0o600 }),
      },
      ...hostsFiles(locations),
      { path: '/etc/modules-load.d/hypershift.conf', contents: 'overlay\nbr_netfilter\n' },
      { path: '/etc/sysctl.d/90-hypershift.conf', contents: kernelSettings },
    ],
    units: [
      {
        name: 'containerd.service',
        enabled: true,
        // Flatcar's unit reads its config from under /usr unless this says otherwise.
        dropins: [
          {
            name: unitDropIns.runtime,
            contents: `[Service]\nEnvironment=CONTAINERD_CONFIG=${containerdConfigFile}\n`,
          },
        ],
      },
    ],
  };
}
