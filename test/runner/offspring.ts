import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

interface Process {
  pid: number;
  /** With the start time, since a pid may be used again. */
  id: string;
  parent: number;
  session: number;
}

const afterKillMs = 10_000;

/**
 * The processes that one run of vitest started: those in its session, those that left the session but
 * inherited the run's temporary folder in their environment, and the descendants of both.
 */
export class Offspring {
  readonly #session: number;
  readonly #marker: string;
  readonly #known = new Set<string>();

  constructor(session: number, folder: string) {
    this.#session = session;
    this.#marker = `\0HYPERSHIFT_TEST_TMP=${folder}`;
  }

  /** Ends the tests and leaves daemons, such as a sandbox, that should get an orderly shutdown first. */
  async endSession(graceMs: number): Promise<void> {
    await this.#end(graceMs, ({ session }) => session === this.#session);
  }

  /** Returns the pids that outlived SIGKILL. */
  endAll(graceMs: number): Promise<number[]> {
    return this.#end(graceMs, () => true);
  }

  async #end(graceMs: number, chosen: (candidate: Process) => boolean): Promise<number[]> {
    const killAt = performance.now() + graceMs;
    const asked = new Set<string>();
    for (;;) {
      const left = this.#find().filter(chosen);
      const now = performance.now();
      if (left.length === 0 || now > killAt + afterKillMs) return left.map(({ pid }) => pid);
      for (const { pid, id } of left) {
        if (now >= killAt) send(pid, 'SIGKILL');
        else if (!asked.has(id)) send(pid, 'SIGTERM');
        asked.add(id);
      }
      await sleep(50);
    }
  }

  #find(): Process[] {
    const all = livingProcesses();
    const found = new Set(
      all.filter(
        ({ pid, id, session }) =>
          this.#known.has(id) ||
          session === this.#session ||
          `\0${read(pid, 'environ')}`.includes(this.#marker),
      ),
    );
    for (const { pid, id } of found) {
      this.#known.add(id);
      for (const child of all) if (child.parent === pid) found.add(child);
    }
    return [...found];
  }
}

export function livingProcesses(): Process[] {
  const pids = readdirSync('/proc').map(Number).filter(Number.isInteger);
  return pids.flatMap((pid) => {
    const stat = read(pid, 'stat');
    // The fields follow the program's name, which may itself hold spaces and brackets.
    const [state, parent, , session, ...rest] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    if (!state || state === 'Z') return [];
    return [{ pid, id: `${pid}@${rest[15]}`, parent: Number(parent), session: Number(session) }];
  });
}

function read(pid: number, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8');
  } catch {
    // It has ended, or belongs to another user.
    return '';
  }
}

function send(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch {
    // It has ended, or the next look finds it still there.
  }
}
