// What the kubelet and containerd need in order to share a kernel and a disk with the host. All of it is in
// drop-ins, so that the node config stays the one that a real host gets.
import { readFileSync } from 'node:fs';
import { toYaml } from '../../kube/yaml.ts';
import { kubeletFiles } from '../../node-config/paths.ts';

const dropInScript = '/opt/sandbox/containerd-drop-in';

const containerdUnit = `[Unit]
Description=containerd container runtime

[Service]
Environment=CONTAINERD_CONFIG=/etc/containerd/config.toml
ExecStartPre=/bin/sh ${dropInScript}
ExecStart=containerd --config \${CONTAINERD_CONFIG} --log-level warn
# Stands in for Type=notify.
ExecStartPost=/bin/sh -c 'until [ -S /run/containerd/containerd.sock ]; do sleep 0.1; done'
Restart=always
RestartSec=1

[Install]
WantedBy=multi-user.target
`;

export function containerdFiles(input: {
  mirror: string;
  pauseImage: string;
  snapshotter: string;
}): Record<string, string> {
  const cri = 'plugins."io.containerd.grpc.v1.cri"';
  return {
    'etc/systemd/system/containerd.service': containerdUnit,
    // Before containerd 2.0 an import replaces a plug-in's whole section, so this one is complete. It carries
    // over the pause image and the registries' credentials from the node's own config.
    [dropInScript]: `umask 077
mkdir -p /etc/containerd/conf.d
cat >/etc/containerd/conf.d/50-sandbox.toml <<END
version = 2

[${cri}]
$(grep '^sandbox_image' "$CONTAINERD_CONFIG" || echo 'sandbox_image = ${JSON.stringify(input.pauseImage)}')
restrict_oom_score_adj = true
disable_hugetlb_controller = true
disable_apparmor = true

[${cri}.containerd]
snapshotter = ${JSON.stringify(input.snapshotter)}

[${cri}.containerd.runtimes.runc]
runtime_type = "io.containerd.runc.v2"

[${cri}.containerd.runtimes.runc.options]
SystemdCgroup = false

[${cri}.registry]
config_path = "/etc/containerd/certs.d"

$(sed -n '/^.plugins.*registry.configs/,$p' "$CONTAINERD_CONFIG")
END
`,
    'etc/containerd/certs.d/_default/hosts.toml': `[host.${JSON.stringify(input.mirror)}]
capabilities = ["pull", "resolve"]
`,
  };
}

export function kubeletDropIn(): Record<string, string> {
  const config = {
    apiVersion: 'kubelet.config.k8s.io/v1beta1',
    kind: 'KubeletConfiguration',
    cgroupDriver: 'cgroupfs',
    failSwapOn: false,
    // Makes it tolerate limits and kernel settings that it cannot change.
    featureGates: { KubeletInUserNamespace: true },
    // Lowering it takes a capability that the sandbox may not have.
    oomScoreAdj: Number(readFileSync('/proc/self/oom_score_adj', 'utf8')),
    // The disk is the user's, and evicting pods or images would not free what fills it.
    evictionHard: { 'nodefs.available': '0%', 'nodefs.inodesFree': '0%', 'imagefs.available': '0%' },
    imageGCHighThresholdPercent: 100,
  };
  return { [`${kubeletFiles.dropIns}/50-sandbox.conf`]: toYaml(config) };
}
