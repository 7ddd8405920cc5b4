import { accessSync, constants } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '../kube/errors.ts';
import { callerCgroup, needsSystemdScope } from './linux/caller-cgroup.ts';
import { hierarchiesOf, isUnified, type Hierarchy } from './linux/cgroup-hierarchies.ts';
import { wordsOf } from './linux/cgroup.ts';
import { run, systemPath, systemProgram } from './linux/run.ts';
import type { Toolbox } from './tools/toolbox.ts';

const programs = ['unshare', 'nsenter', 'flock', 'mount', 'umount', 'pivot_root'];
const v1Controllers = ['cpu', 'cpuacct', 'cpuset', 'memory', 'pids', 'devices', 'freezer', 'name=systemd'];
const v2Controllers = ['cpu', 'memory', 'pids'];

export function requireRoot(): void {
  if (process.platform !== 'linux') {
    throw new Error('the sandbox runs real kubelets, which need Linux. Run it in a Linux virtual machine.');
  }
  if (process.getuid?.() !== 0) {
    throw new Error(
      'the sandbox needs root, to make namespaces and cgroups. Run the command again with sudo, ' +
        'keeping the PATH that has node, as in: sudo env "PATH=$PATH" make demo',
    );
  }
}

/** What can be checked before anything is downloaded. */
export async function checkHost(): Promise<void> {
  requireRoot();
  const missing = programs.filter((name) => !systemProgram(name));
  if (missing.length > 0) {
    throw new Error(`the sandbox needs ${missing.join(', ')}. Install the packages util-linux and mount.`);
  }
  const namespaces = [
    '--net',
    '--mount',
    '--uts',
    '--ipc',
    '--cgroup',
    '--pid',
    '--kill-child',
    '--mount-proc',
  ];
  await run(['unshare', ...namespaces, 'true']).catch((error: unknown) => {
    throw new Error(
      `the sandbox cannot make namespaces (${messageOf(error)}). In a container, use --privileged.`,
    );
  });
  checkCgroups();
}

function checkCgroups(): void {
  const hierarchies = hierarchiesOf('self');
  const [caller = '/sys/fs/cgroup'] = callerCgroup('self');
  const offering = needsSystemdScope() ? '/sys/fs/cgroup' : caller;
  const missing = missingControllers(hierarchies, wordsOf(join(offering, 'cgroup.controllers')));
  if (missing.length > 0) {
    throw new Error(
      `the sandbox needs the cgroup controllers ${missing.join(', ')} under /sys/fs/cgroup. ` +
        'Mount or delegate them, or boot with cgroup_enable=NAME for each.',
    );
  }
  try {
    for (const { folder } of hierarchies) accessSync(folder, constants.W_OK);
  } catch (error) {
    throw new Error(
      `the sandbox cannot make cgroups (${messageOf(error)}). In a container, use --privileged.`,
      {
        cause: error,
      },
    );
  }
}

export function missingControllers(hierarchies: Hierarchy[], offeredByV2: string[]): string[] {
  if (hierarchies.every(isUnified)) return v2Controllers.filter((name) => !offeredByV2.includes(name));
  return v1Controllers.filter((name) => !hierarchies.some(({ controllers }) => controllers.includes(name)));
}

/** Tries each feature in a throwaway namespace, which also makes the kernel load the modules that it has. */
export async function checkKernel(tools: Toolbox): Promise<void> {
  const [ip, nft] = [tools.path('ip'), tools.path('nft')];
  const nat = 'table ip t { chain c { type nat hook postrouting priority 0; ct state new masquerade; }; }';
  const probes = {
    veth: [ip, 'link', 'add', 'probe0', 'type', 'veth', 'peer', 'name', 'probe1'],
    bridge: [ip, 'link', 'add', 'probe0', 'type', 'bridge'],
    vxlan: [ip, 'link', 'add', 'probe0', 'type', 'vxlan', 'id', '1', 'dstport', '4789'],
    'nf_tables nft_ct nft_masq nft_chain_nat': [nft, nat],
    // Nothing loads this one on demand. Without it, Services do not work between the pods of one node.
    br_netfilter: ['sh', '-c', 'test -e /proc/sys/net/bridge || modprobe br_netfilter'],
    overlay: ['sh', '-c', 'grep -qw overlay /proc/filesystems || modprobe overlay'],
  };
  const missing = await Promise.all(
    Object.entries(probes).map(([modules, probe]) =>
      run(['unshare', '--net', ...probe], { env: { PATH: systemPath } }).then(
        () => [],
        () => [modules],
      ),
    ),
  );
  const modules = missing.flat().join(' ');
  if (modules)
    throw new Error(`the sandbox needs kernel features that are missing. Load them: modprobe -a ${modules}`);
}
