import { readFileSync } from 'node:fs';
import { join, relative } from 'node:path';

export interface Hierarchy {
  /** As in /proc/PID/cgroup: `cpu`, `name=systemd`. Empty for cgroup v2. */
  controllers: string[];
  /** The process's own cgroup. */
  folder: string;
}

export function hierarchiesOf(pid: number | 'self'): Hierarchy[] {
  return parseHierarchies(
    readFileSync(`/proc/${pid}/cgroup`, 'utf8'),
    readFileSync('/proc/self/mountinfo', 'utf8'),
  );
}

/** The mounted hierarchies that hold controllers: those of v1 on a v1 or hybrid machine, else the one of v2. */
export function parseHierarchies(membership: string, mountinfo: string): Hierarchy[] {
  const mounts = mountinfo.split('\n').map(parseMount);
  const all = [...membership.matchAll(/^\d+:([^:]*):(.*)$/gm)].flatMap(([, names = '', path = '']) => {
    const controllers = names ? names.split(',') : [];
    const mount = mounts.findLast(
      ({ type, options, root, target }) =>
        type === (names ? 'cgroup' : 'cgroup2') &&
        target.startsWith('/sys/fs/cgroup') &&
        controllers.every((name) => options.includes(name)) &&
        !relative(root, path).startsWith('..'),
    );
    // In a container the mount may show only a subtree.
    return mount ? [{ controllers, folder: join(mount.target, relative(mount.root, path)) }] : [];
  });
  const v1 = all.filter(({ controllers }) => controllers.length > 0);
  return v1.some(({ controllers }) => controllers.includes('memory')) ? v1 : all.filter(isUnified);
}

export function isUnified({ controllers }: Pick<Hierarchy, 'controllers'>): boolean {
  return controllers.length === 0;
}

function parseMount(line: string): { root: string; target: string; type: string; options: string[] } {
  const [mount = '', filesystem = ''] = line.split(' - ');
  const [root = '', target = ''] = mount.split(' ').slice(3);
  const [type = '', , options = ''] = filesystem.split(' ');
  return { root, target, type, options: options.split(',') };
}
