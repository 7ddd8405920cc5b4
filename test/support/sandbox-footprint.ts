import { existsSync, readFileSync, readlinkSync } from 'node:fs';
import { expect } from 'vitest';
import { sandboxCgroupPrefix } from '../../src/sandbox/linux/caller-cgroup.ts';
import { readIfPresent } from '../../src/sandbox/linux/files.ts';
import { hostLinkName, linkExists } from '../../src/sandbox/network/host-link.ts';
import { livingProcesses } from '../runner/offspring.ts';
import type { Sandbox } from './sandbox.ts';

interface Footprint {
  pids: number[];
  expectGone(): void;
}

/** Notes what a running sandbox has on the machine, to check later that none of it is left. */
export function footprintOf(sandbox: Sandbox): Footprint {
  const { id, cgroup } = sandbox.state;
  const everyone = livingProcesses();
  const members = everyone.filter(({ pid }) =>
    readIfPresent(`/proc/${pid}/cgroup`)?.includes(sandboxCgroupPrefix + id),
  );
  const pids = members.map(({ pid }) => pid);
  expect(pids).toEqual(expect.arrayContaining([sandbox.pid('router'), sandbox.pid({ node: 'node-1' })]));
  const ours = namespacesOf(process.pid);
  const namespaces = [...new Set(pids.flatMap(namespacesOf))].filter((each) => !ours.includes(each));

  function expectGone(): void {
    const living = new Set(livingProcesses().map((each) => each.id));
    expect(
      members.filter((each) => living.has(each.id)),
      'processes',
    ).toEqual([]);
    expect(
      cgroup.filter((folder) => existsSync(folder)),
      'cgroups',
    ).toEqual([]);
    expect(linkExists(hostLinkName(id)), 'link').toBe(false);
    const mounts = readFileSync('/proc/self/mountinfo', 'utf8').replaceAll('\\040', ' ');
    expect(mounts).not.toContain(sandbox.home);
    // A namespace lives on in a process or a mount. A newer process may have been given a freed one's number.
    const held = everyone.filter((each) => living.has(each.id)).flatMap(({ pid }) => namespacesOf(pid));
    expect(
      namespaces.filter((each) => held.includes(each) || mounts.includes(each)),
      'namespaces',
    ).toEqual([]);
  }
  return { pids, expectGone };
}

function namespacesOf(pid: number): string[] {
  try {
    return ['net', 'mnt', 'pid'].map((kind) => readlinkSync(`/proc/${pid}/ns/${kind}`));
  } catch {
    // It has ended, or is out of this user's reach.
    return [];
  }
}
