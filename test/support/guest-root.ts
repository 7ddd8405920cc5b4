// The root file system of the QEMU guests: Debian 12, with its own kernel, systemd and containerd.
import { join } from 'node:path';
import { hostArchitecture } from '../../src/sandbox/host-architecture.ts';
import { cacheFolder } from '../../src/sandbox/tools/folders.ts';
import { findProgram, outputOf } from '../../src/sandbox/tools/host-programs.ts';
import { installOnce, recipeName } from '../../src/sandbox/tools/install-once.ts';

const packages =
  'linux-image-amd64 systemd-sysv dbus libpam-systemd udev kmod sudo procps iproute2 nftables containerd curl ca-certificates ignition libstdc++6 apt'.split(
    ' ',
  );

export function guestRoot(): string {
  return join(cacheFolder(), 'outside', recipeName('guest', packages));
}

export async function buildGuestRoot(signal: AbortSignal): Promise<void> {
  const missing = ['qemu-system-x86_64', 'mmdebstrap', 'mke2fs'].filter(
    (name) => !findProgram(name, process.env, ['/sbin']),
  );
  if (missing.length > 0 || hostArchitecture !== 'amd64')
    throw new Error(
      'the guests need Debian on amd64. Run: apt-get install qemu-system-x86 mmdebstrap e2fsprogs',
    );
  await installOnce(guestRoot(), async (folder) => {
    console.log("Building the guests' Debian");
    const targets = await outputOf('apt-get', ['indextargets', '--format', '$(LABEL) $(REPO_URI)'], {
      env: process.env,
      signal,
    });
    const mirror = process.env.HYPERSHIFT_DEBIAN_MIRROR || /^Debian (\S+)$/m.exec(targets)?.[1];
    const options = ['--mode=unshare', '--variant=essential', `--include=${packages.join()}`];
    await outputOf(
      'mmdebstrap',
      [...options, 'bookworm', join(folder, 'root'), ...(mirror ? [mirror] : [])],
      { env: process.env, signal },
    );
  });
}
