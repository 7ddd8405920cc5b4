import { spawn } from 'node:child_process';
import { closeSync, writeSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { abortable } from '../../kube/waiting.ts';
import { childCgroup, delegateControllers, enterCgroup, processesIn, type Cgroup } from './cgroup.ts';
import { openLog, readIfPresent } from './files.ts';
import type { Argv } from './run.ts';

const leafName = 'init';
const ready = 'ready';
const reportFd = 3;

// Node cannot act between fork and exec. So the child stops at gates, where its parent does that work. A
// child whose parent has died reads the end of its input and goes no further.
const gate = ['/bin/sh', '-c', 'echo && read -r _ && exec "$@"', 'gate'];

// A namespace's first process must reap orphans, which a waiting shell does and Node does not.
const reaper = ['/bin/sh', '-c', `"$@" </dev/null ${reportFd}>&1 >&2; exit $?`, 'reaper'];

interface Isolation {
  /** A Node.js program and its arguments. It calls `reportStart`. */
  program: [script: string, ...args: string[]];
  /** `unshare` flags for namespaces besides network, mount and PID. */
  namespaces: string[];
  /** Runs first, and must exec the rest. */
  launcher?: Argv;
  env: NodeJS.ProcessEnv;
  logFile: string;
  cgroup: (pid: number) => Cgroup;
  /** Gives the new network namespace its link, before the program starts. */
  connect: (pid: number) => Promise<void>;
  signal: AbortSignal;
}

/**
 * Starts a process tree in namespaces and a cgroup of its own, and resolves once it reports that it has started.
 * The tree outlives its caller. It ends with its program, or with `destroyCgroup`, which also clears up after a
 * failed start.
 */
export async function startIsolated(isolation: Isolation): Promise<{ exited: Promise<void> }> {
  const { program, namespaces, launcher, env, logFile, signal } = isolation;
  const stages = [
    launcher ?? [],
    gate,
    ['unshare', '--net', ...namespaces],
    gate,
    ['unshare', '--mount', '--propagation=slave', '--pid', '--kill-child', '--mount-proc'],
    reaper,
    [process.execPath, ...program],
  ];
  const [first = '', ...rest] = stages.flat();
  const log = openLog(logFile);
  const child = spawn(first, rest, { cwd: '/', env, detached: true, stdio: ['pipe', 'pipe', log] });
  closeSync(log);
  const exited = new Promise<void>((resolve) =>
    child.on('exit', () => resolve()).on('error', () => resolve()),
  );
  const { pid, stdin, stdout } = child;
  if (pid === undefined || !stdin || !stdout) throw new Error(`cannot run ${first}`);
  stdin.on('error', () => undefined);
  const lines = createInterface({ input: stdout })[Symbol.asyncIterator]();

  async function nextLine(): Promise<string> {
    const line = await abortable(lines.next(), signal);
    if (!line.done) return line.value;
    const lastWords = readIfPresent(logFile)?.trimEnd().split('\n').at(-1);
    throw new Error(`it ended while starting: ${lastWords} (from ${logFile})`);
  }

  try {
    await nextLine();
    const cgroup = isolation.cgroup(pid);
    enterCgroup(cgroup, pid);
    stdin.write('\n');

    // A cgroup namespace is rooted where its maker was, so only now can the process move on to a leaf.
    await nextLine();
    enterCgroup(childCgroup(cgroup, leafName), pid);
    delegateControllers(cgroup);
    await isolation.connect(pid);
    stdin.write('\n');

    const report = await nextLine();
    if (report !== ready) throw new Error(report);
    return { exited };
  } finally {
    stdin.destroy();
    stdout.destroy();
    child.unref();
  }
}

/** Tells the caller of `startIsolated` how the start went. It may have stopped listening. */
export function reportStart(failure?: string): void {
  try {
    writeSync(reportFd, `${failure?.replaceAll(/\s+/g, ' ') ?? ready}\n`);
  } catch {
    // Nobody is left to tell.
  }
}

/** The pid, as this process sees it, of the program that `startIsolated` runs in a cgroup. */
export function isolatedPid(cgroup: Cgroup): number | undefined {
  return processesIn(childCgroup(cgroup, leafName)).find((pid) => {
    const [, script] = readIfPresent(`/proc/${pid}/cmdline`)?.split('\0') ?? [];
    return script !== undefined && /sandbox-\w+\.mjs$/.test(script);
  });
}
