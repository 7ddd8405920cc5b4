import { shellQuote } from '../kube/shell-quote.ts';
import type { Architecture, Release } from '../release/releases.ts';
import type { NodeConfig } from './ignition.ts';
import { downloadScript } from './paths.ts';

export const installUnit = 'hypershift-install.service';

export function kubeletPath(release: Release): string {
  return `/opt/hypershift/kubernetes/${release.version}/kubelet`;
}

function script(release: Release, arch: Architecture): string {
  const files = release.downloads[arch];
  if (!files) throw new Error(`the release ${release.name} has no ${arch} nodes`);
  const { kubelet, cni } = files;
  return `#!/bin/sh
set -eu
[ ! -e ${kubeletPath(release)} ] || exit 0
work=$(mktemp -d /opt/hypershift/download.XXXXXX)
trap 'rm -rf "$work"' EXIT

fetch() {
  curl --fail --silent --show-error --location --retry 10 --retry-all-errors --output "$work/$1" "$2"
  echo "$3  $work/$1" | sha256sum --check --quiet
}

fetch cni.tgz ${shellQuote(cni.url)} ${cni.sha256}
fetch kubelet ${shellQuote(kubelet.url)} ${kubelet.sha256}

mkdir -p /opt/cni/bin "$(dirname ${kubeletPath(release)})"
tar -xzf "$work/cni.tgz" -C /opt/cni/bin
chmod 755 "$work/kubelet"
# Last, because its presence means that all is installed.
mv "$work/kubelet" ${kubeletPath(release)}
`;
}

/** Fetches the kubelet and the CNI plug-ins, unless the machine's image already has them. */
export function downloads(release: Release, arch: Architecture): NodeConfig {
  const contents = `[Unit]
Description=Download the kubelet and the CNI plug-ins
Wants=network-online.target
After=network-online.target
ConditionPathExists=!${kubeletPath(release)}

[Service]
Type=oneshot
ExecStart=${downloadScript}
Restart=on-failure
RestartSec=10
`;
  return {
    directories: [],
    files: [{ path: downloadScript, contents: script(release, arch), mode: 0o755 }],
    units: [{ name: installUnit, contents }],
  };
}
