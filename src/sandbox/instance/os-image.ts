// The operating system of nodes and machines: the host's /usr, read-only, under an /etc, /opt and /var of their own.
import { randomUUID } from 'node:crypto';
import {
  chmodSync,
  chownSync,
  copyFileSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readlinkSync,
  statfsSync,
  symlinkSync,
  unlinkSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { kubeletPath } from '../../node-config/downloads.ts';
import { releases, type Release } from '../../release/releases.ts';
import { unlessAbsent, writeFiles } from '../linux/files.ts';
import { systemPath } from '../linux/run.ts';
import { registryPort } from '../network/address-plan.ts';
import type { Toolbox } from '../tools/toolbox.ts';
import { systemctl } from './systemctl.ts';
import { containerdFiles, kubeletDropIn } from './workarounds.ts';

const ownPrograms = '/opt/sandbox/bin';
const trustStores = [
  '/etc/ssl/certs/ca-certificates.crt',
  '/etc/pki/tls/certs/ca-bundle.crt',
  '/etc/ssl/ca-bundle.pem',
];
const overlayMagic = 0x79_4c_76_30;

export function searchPath(tools: Toolbox): string {
  return `${ownPrograms}:${tools.binFolder}:${systemPath}`;
}

/** The host's program folders. On most systems all but /usr are links into it. */
export function hostFolders(): { real: string[]; links: string[] } {
  const present = ['/usr', '/bin', '/sbin', '/lib', '/lib64'].filter((path) => existsSync(path));
  const links = present.filter((path) => lstatSync(path).isSymbolicLink());
  return { real: present.filter((path) => !links.includes(path)), links };
}

export interface Image {
  root: string;
  hostname: string;
  address: string;
  router: string;
  /** By default, the router alone. */
  nameServers?: string[];
  release: Release;
  tools: Toolbox;
}

/** The files that whoever provisions the instance may replace. Written once. */
export function installImage(image: Image): void {
  const { root, hostname, address, router, nameServers = [router], release } = image;
  for (const folder of ['tmp', 'root', 'home/core', 'var/lib', 'var/log', 'etc/cni/net.d']) {
    mkdirSync(join(root, folder), { recursive: true });
  }
  chmodSync(join(root, 'tmp'), 0o1777);
  chownSync(join(root, 'home/core'), 500, 500);
  // Ignition writes SSH keys as their owner.
  for (const folder of ['', 'home']) chmodSync(join(root, folder), 0o755);
  writeFiles(root, {
    'etc/hostname': `${hostname}\n`,
    'etc/hosts': `127.0.0.1 localhost\n::1 localhost\n${address} ${hostname}\n`,
    'etc/resolv.conf': nameServers.map((server) => `nameserver ${server}\n`).join(''),
    'etc/nsswitch.conf': 'passwd: files\ngroup: files\nhosts: files dns\n',
    'etc/passwd': 'root:x:0:0:root:/root:/bin/sh\ncore:x:500:500::/home/core:/bin/sh\n',
    'etc/group': 'root:x:0:\ncore:x:500:\n',
    'etc/machine-id': `${randomUUID().replaceAll('-', '')}\n`,
    'etc/os-release': 'ID=hypershift-sandbox\nPRETTY_NAME="HyperShift sandbox"\n',
    // Debian's Ignition always relabels for SELinux, and fails without a policy's name and `setfiles`.
    'etc/selinux/config': 'SELINUX=disabled\nSELINUXTYPE=none\n',
    ...containerdFiles({
      mirror: `http://${router}:${registryPort}`,
      pauseImage: release.images.pause,
      // An overlay cannot be the upper layer of another, as it would be where the host is itself a container.
      snapshotter: statfsSync(root).type === overlayMagic ? 'native' : 'overlayfs',
    }),
  });
  writeFiles(root, { [`${ownPrograms}/setfiles`]: '#!/bin/sh\ncat >/dev/null\n' }, 0o755);
}

/** What depends on the host and the cache, and so may have changed since the last boot. */
export function refreshImage({ root, tools }: Image): void {
  const links = {
    ...Object.fromEntries(hostFolders().links.map((path) => [path, readlinkSync(path)])),
    ...Object.fromEntries(
      releases.map((each) => [kubeletPath(each), tools.kubernetes(each.version, 'kubelet')]),
    ),
    '/opt/cni/bin': tools.cniFolder,
    '/etc/mtab': '/proc/self/mounts',
    '/var/run': '/run',
  };
  for (const [path, target] of Object.entries(links)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    unlessAbsent(() => unlinkSync(join(root, path)));
    symlinkSync(target, join(root, path));
  }
  unlessAbsent(() => copyFileSync('/etc/ld.so.cache', join(root, 'etc/ld.so.cache')));
  const trusted = trustStores.find((path) => existsSync(path));
  if (trusted) {
    mkdirSync(join(root, 'etc/ssl/certs'), { recursive: true });
    copyFileSync(trusted, join(root, 'etc/ssl/certs/ca-certificates.crt'));
  }
  writeFiles(root, kubeletDropIn());
  writeFiles(root, { [`${ownPrograms}/systemctl`]: systemctl }, 0o755);
}
