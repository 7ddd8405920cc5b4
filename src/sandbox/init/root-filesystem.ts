import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { BootPlan } from './boot-plan.ts';

// The kubelet sets these at start, and they belong to the whole kernel.
const kubeletTunables = [
  'vm/overcommit_memory',
  'vm/panic_on_oom',
  'kernel/panic',
  'kernel/panic_on_oops',
  'kernel/keys/root_maxkeys',
  'kernel/keys/root_maxbytes',
];

const devices = ['null', 'zero', 'full', 'random', 'urandom', 'tty'];
const deviceLinks = {
  ptmx: 'pts/ptmx',
  // The kubelet insists on opening it, and the host's would tell it of every other node's troubles.
  kmsg: 'null',
  fd: '/proc/self/fd',
  stdin: '/proc/self/fd/0',
  stdout: '/proc/self/fd/1',
  stderr: '/proc/self/fd/2',
};

/** Makes the instance's folder the root of this mount namespace. Afterwards no file of the host can be written. */
export function enterRoot({ root, shared, hierarchies }: BootPlan): void {
  function mount(target: string, ...args: string[]): void {
    if (!existsSync(join(root, target))) mkdirSync(join(root, target), { recursive: true });
    execute('mount', '--no-mtab', ...args, join(root, target));
  }
  const tmpfs = (target: string, mode = '755'): void =>
    mount(target, '-t', 'tmpfs', '-o', `mode=${mode}`, 'tmpfs');

  mount('/', '--bind', root);
  mount('/proc', '-t', 'proc', 'proc');
  mount('/sys', '-t', 'sysfs', 'sysfs');
  tmpfs('/run');
  for (const folder of shared) mount(folder, '--bind', '-o', 'ro', folder);

  tmpfs('/dev');
  execute('cp', '-a', ...devices.map((name) => `/dev/${name}`), join(root, 'dev'));
  for (const [name, target] of Object.entries(deviceLinks)) symlinkSync(target, join(root, 'dev', name));
  mount('/dev/pts', '-t', 'devpts', '-o', 'newinstance,ptmxmode=0666', 'devpts');
  tmpfs('/dev/shm', '1777');

  if (hierarchies.flat().length === 0) {
    mount('/sys/fs/cgroup', '-t', 'cgroup2', 'cgroup2');
  } else {
    tmpfs('/sys/fs/cgroup');
    for (const controllers of hierarchies) {
      const names = controllers.map((name) => name.replace('name=', ''));
      const folder = names.join(',');
      mount(`/sys/fs/cgroup/${folder}`, '-t', 'cgroup', '-o', controllers.join(','), 'cgroup');
      if (names.length > 1) for (const name of names) symlinkSync(folder, join(root, 'sys/fs/cgroup', name));
    }
  }

  for (const tunable of kubeletTunables.map((name) => `/proc/sys/${name}`).filter(existsSync)) {
    const copy = join(root, 'run', tunable.replaceAll('/', '.'));
    writeFileSync(copy, readFileSync(tunable));
    mount(tunable, '--bind', copy);
  }

  mkdirSync(join(root, 'run/host'));
  execute('pivot_root', root, join(root, 'run/host'));
  process.chdir('/');
  execute('umount', '--no-mtab', '--lazy', '/run/host');
  // The kubelet's and containerd's mounts must reach each other's containers.
  execute('mount', '--no-mtab', '--make-rshared', '/');
}

function execute(program: string, ...args: string[]): void {
  execFileSync(program, args, { stdio: ['ignore', 'ignore', 'pipe'], timeout: 30_000 });
}
