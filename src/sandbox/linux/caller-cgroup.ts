// On cgroup v2, a cgroup that holds processes cannot hand controllers to children. To nest a sandbox under
// its caller, the caller's processes move to a leaf for as long as a sandbox is there.
import { existsSync, rmdirSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { hierarchiesOf, isUnified } from './cgroup-hierarchies.ts';
import { delegateControllers, enterCgroup, processesIn, wordsOf, type Cgroup } from './cgroup.ts';
import { namesIn, unlessAbsent } from './files.ts';

const leafName = 'hypershift.callers';

export const sandboxCgroupPrefix = 'hypershift-';

/** The cgroup under which a process's sandboxes go. */
export function callerCgroup(pid: number | 'self'): Cgroup {
  return hierarchiesOf(pid).map(({ folder }) => (basename(folder) === leafName ? dirname(folder) : folder));
}

/** systemd takes controllers away from cgroups that it has not delegated, so there we ask it for a scope. */
export function needsSystemdScope(): boolean {
  return hierarchiesOf('self').some(isUnified) && existsSync('/run/systemd/system');
}

export function makeRoomUnder(caller: Cgroup): void {
  // The real root has no cgroup.type, and is the one cgroup that may hold both processes and controllers.
  for (const folder of caller.filter((path) => existsSync(join(path, 'cgroup.type')))) {
    moveProcesses(folder, join(folder, leafName));
  }
  delegateControllers(caller);
}

/** Undoes `makeRoomUnder` once the last sandbox has gone. */
export function restoreCaller(caller: Cgroup): void {
  for (const folder of caller) {
    const names = namesIn(folder);
    if (!names.includes(leafName) || names.some((name) => name.startsWith(sandboxCgroupPrefix))) continue;
    // systemd removes an empty scope by itself, perhaps at this moment.
    unlessAbsent(() => {
      const control = join(folder, 'cgroup.subtree_control');
      writeFileSync(
        control,
        wordsOf(control)
          .map((name) => `-${name}`)
          .join(' '),
      );
      moveProcesses(join(folder, leafName), folder);
      rmdirSync(join(folder, leafName));
    });
  }
}

function moveProcesses(from: string, to: string): void {
  // A process may fork while its neighbours move.
  for (let round = 0; round < 10; round++) {
    for (const pid of processesIn([from])) unlessAbsent(() => enterCgroup([to], pid));
  }
}
