import { existsSync, mkdirSync, readdirSync, readFileSync, rmdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { errorCode } from '../../kube/errors.ts';
import { sleep } from '../../kube/waiting.ts';
import { readIfPresent, unlessAbsent } from './files.ts';
import { pollUntilClear } from './poll.ts';

/**
 * One folder in each hierarchy. Cgroups, not pid files, are the record of which processes are ours: they
 * cannot go stale, and they miss no descendant.
 */
export type Cgroup = readonly string[];

export function childCgroup(cgroup: Cgroup, name: string): Cgroup {
  return cgroup.map((folder) => join(folder, name));
}

/** Moves a process into a cgroup, which is made if need be. */
export function enterCgroup(cgroup: Cgroup, pid: number): void {
  for (const folder of cgroup) {
    mkdirSync(folder, { recursive: true });
    if (!isUnifiedFolder(folder)) inheritCpuset(folder);
    writeFileSync(join(folder, 'cgroup.procs'), String(pid));
  }
}

/** On cgroup v2, lets children use the cgroup's controllers. It must hold no process of its own. */
export function delegateControllers(cgroup: Cgroup): void {
  for (const folder of cgroup.filter(isUnifiedFolder)) {
    const changes = wordsOf(join(folder, 'cgroup.controllers')).map((name) => `+${name}`);
    writeFileSync(join(folder, 'cgroup.subtree_control'), changes.join(' '));
  }
}

/** The processes directly in a cgroup. */
export function processesIn(cgroup: Cgroup): number[] {
  const pids = cgroup.flatMap((folder) => wordsOf(join(folder, 'cgroup.procs'))).map(Number);
  // Processes outside our PID namespace are listed as 0, which to kill(2) means our own process group.
  return [...new Set(pids)].filter((pid) => pid > 0);
}

/** Ends every process in and below a cgroup and removes it. An absent cgroup is fine. */
export async function destroyCgroup(cgroup: Cgroup): Promise<void> {
  await pollUntilClear(
    async () => {
      await killAll(cgroup);
      const busy = cgroup.flatMap(foldersBelow).filter((folder) => !removeIfEmpty(folder));
      return busy[0] && `the processes in cgroup ${busy[0]} do not end`;
    },
    { timeoutMs: 60_000, intervalMs: 50 },
  );
}

export function wordsOf(path: string): string[] {
  return readIfPresent(path)?.match(/\S+/g) ?? [];
}

function isUnifiedFolder(folder: string): boolean {
  return existsSync(join(folder, 'cgroup.controllers'));
}

// A new v1 cpuset has no CPUs and no memory, and refuses processes until it is given some.
function inheritCpuset(folder: string): void {
  for (const file of ['cpuset.cpus', 'cpuset.mems']) {
    if (readIfPresent(join(folder, file))?.trim() !== '') continue;
    writeFileSync(join(folder, file), readFileSync(join(dirname(folder), file)));
  }
}

const freezers = [
  { control: 'freezer.state', freeze: 'FROZEN', thaw: 'THAWED', report: 'freezer.state', frozen: 'FROZEN' },
  { control: 'cgroup.freeze', freeze: '1', thaw: '0', report: 'cgroup.events', frozen: 'frozen 1' },
];

// A frozen process cannot exit, so its pid cannot pass to another between being listed and being signalled.
async function killAll(cgroup: Cgroup): Promise<void> {
  for (const { control, freeze, thaw, report, frozen } of freezers) {
    const top = cgroup.find((folder) => existsSync(join(folder, control)));
    if (top === undefined || processesIn(foldersBelow(top)).length === 0) continue;
    unlessAbsent(() => writeFileSync(join(top, control), freeze));
    try {
      // One process asleep in the kernel keeps the whole from being reported frozen. It cannot exit either.
      for (let i = 0; i < 100 && !readIfPresent(join(top, report))?.includes(frozen); i++) {
        await sleep(10, undefined);
      }
      for (const pid of processesIn(foldersBelow(top))) unlessAbsent(() => process.kill(pid, 'SIGKILL'));
    } finally {
      for (const folder of foldersBelow(top)) unlessAbsent(() => writeFileSync(join(folder, control), thaw));
    }
  }
}

/** Deepest first, ending with `folder` itself. */
function foldersBelow(folder: string): string[] {
  const entries = unlessAbsent(() => readdirSync(folder, { withFileTypes: true }));
  if (!entries) return [];
  const children = entries.filter((entry) => entry.isDirectory());
  return [...children.flatMap(({ name }) => foldersBelow(join(folder, name))), folder];
}

function removeIfEmpty(folder: string): boolean {
  try {
    unlessAbsent(() => rmdirSync(folder));
    return true;
  } catch (error) {
    if (errorCode(error) === 'EBUSY') return false;
    throw error;
  }
}
