import { expect, test } from 'vitest';
import { missingControllers } from '../prerequisites.ts';
import { parseHierarchies } from './cgroup-hierarchies.ts';

const mount = (root: string, target: string, type: string, options: string): string =>
  `36 27 0:32 ${root} /sys/fs/cgroup${target} rw shared:9 - ${type} cgroup ${options}`;

test('a hybrid machine is used through its mounted v1 hierarchies', () => {
  const hierarchies = parseHierarchies(
    '4:hugetlb:/\n3:cpu,cpuacct:/user\n2:memory:/a:b\n1:name=systemd:/\n0::/user\n',
    [
      mount('/', '/cpu,cpuacct', 'cgroup', 'rw,cpu,cpuacct'),
      mount('/', '/memory', 'cgroup', 'rw,memory'),
      mount('/', '/systemd', 'cgroup', 'rw,xattr,name=systemd'),
      mount('/', '/unified', 'cgroup2', 'rw'),
    ].join('\n'),
  );
  expect(hierarchies).toEqual([
    { controllers: ['cpu', 'cpuacct'], folder: '/sys/fs/cgroup/cpu,cpuacct/user' },
    { controllers: ['memory'], folder: '/sys/fs/cgroup/memory/a:b' },
    { controllers: ['name=systemd'], folder: '/sys/fs/cgroup/systemd' },
  ]);
  expect(missingControllers(hierarchies, [])).toEqual(['cpuset', 'pids', 'devices', 'freezer']);
});

test('a v2 machine has one hierarchy, whatever v1 leftovers it lists', () => {
  const mounts = [mount('/', '', 'cgroup2', 'rw,nsdelegate'), mount('/', '/net_cls', 'cgroup', 'rw,net_cls')];
  const hierarchies = parseHierarchies('1:net_cls:/\n0::/user.slice/session-1.scope\n', mounts.join('\n'));
  expect(hierarchies).toEqual([{ controllers: [], folder: '/sys/fs/cgroup/user.slice/session-1.scope' }]);
  expect(missingControllers(hierarchies, ['memory', 'pids'])).toEqual(['cpu']);
});

test('in a container, a mount shows only a subtree', () => {
  expect(
    parseHierarchies('2:memory:/docker/1/job\n', mount('/docker/1', '/memory', 'cgroup', 'rw,memory')),
  ).toEqual([{ controllers: ['memory'], folder: '/sys/fs/cgroup/memory/job' }]);
});
