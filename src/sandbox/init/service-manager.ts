import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '../../kube/errors.ts';
import { onAbort, sleep } from '../../kube/waiting.ts';
import { readIfPresent } from '../linux/files.ts';
import { runLogged } from '../linux/logged-process.ts';
import { pidFolder } from './boot-plan.ts';
import { expandVariables, parseAssignments } from './unit-file.ts';
import { enabledUnits, loadUnit, type Command, type Unit } from './units.ts';

interface Options {
  root: string;
  /** The PATH that services get. */
  path: string;
  log: (line: string) => void;
  signal: AbortSignal;
}

/**
 * Starts the enabled services and what they pull in, in order, and restarts them as they ask until `signal` aborts.
 * Resolves when each has started or failed. systemd itself cannot be used: it is not on every host, and in a
 * namespace it still writes machine-wide settings.
 */
export async function startServices(options: Options): Promise<void> {
  const units = loadWithDependencies(options);
  const jobs = new Map<string, Promise<boolean>>();

  function start(unit: Unit, waiting: string[]): Promise<boolean> {
    const job = jobs.get(unit.name) ?? startAfterOthers(unit, [...waiting, unit.name]);
    jobs.set(unit.name, job);
    return job;
  }

  async function startAfterOthers(unit: Unit, waiting: string[]): Promise<boolean> {
    // Like systemd, break an ordering cycle rather than hang on it.
    const earlier = [...units.values()].filter(
      ({ name, before }) =>
        (unit.after.includes(name) || before.includes(unit.name)) && !waiting.includes(name),
    );
    const started = await Promise.all(earlier.map((other) => start(other, waiting)));
    const failed = earlier.filter((_, index) => !started[index]).map(({ name }) => name);
    const missing = unit.requires.find(
      (name) => failed.includes(name) || (name.endsWith('.service') && !units.has(name)),
    );
    if (!missing) return startService(unit, options);
    options.log(`${unit.name}: not started, because it requires ${missing}`);
    return false;
  }

  await Promise.all([...units.values()].map((unit) => start(unit, [])));
}

function loadWithDependencies({ root, log }: Options): Map<string, Unit> {
  const units = new Map<string, Unit>();
  const wanted = new Set(enabledUnits(root));
  for (const name of wanted) {
    try {
      const unit = loadUnit(root, name);
      if (!unit) continue;
      units.set(name, unit);
      for (const other of [...unit.wants, ...unit.requires]) wanted.add(other);
    } catch (error) {
      log(`${name}: cannot be read: ${messageOf(error)}`);
    }
  }
  return units;
}

/** Resolves with whether the first attempt started the service. Restarts go on in the background. */
function startService(unit: Unit, options: Options): Promise<boolean> {
  const { root, log, signal } = options;
  const unmet = unit.conditions.find(({ path, exists }) => existsSync(join(root, path)) !== exists);
  if (unmet) {
    log(`${unit.name}: skipped, because ${unmet.path} ${unmet.exists ? 'does not exist' : 'exists'}`);
    return Promise.resolve(true);
  }
  return new Promise((resolve) => {
    void (async () => {
      while (!signal.aborted) {
        log(`${unit.name}: starting`);
        const succeeded = await runOnce(unit, options, () => resolve(true)).catch((error: unknown) => {
          log(`${unit.name}: ${messageOf(error)}`);
          return false;
        });
        log(`${unit.name}: ${succeeded ? 'finished' : 'failed'}`);
        resolve(succeeded);
        if (unit.restart !== 'always' && unit.restart !== (succeeded ? 'on-success' : 'on-failure')) return;
        await sleep(unit.restartMs, signal);
      }
      resolve(false);
    })();
  });
}

async function runOnce(unit: Unit, { root, path, signal }: Options, started: () => void): Promise<boolean> {
  const env = { PATH: path, ...unit.environment, ...readEnvironmentFiles(unit, root) };
  const logFile = join(root, 'var/log', `${unit.name}.log`);

  async function runAll(commands: Command[], until: AbortSignal): Promise<boolean> {
    for (const { words, mayFail } of commands) {
      const [program = '', ...args] = words;
      const command = [program, ...expandVariables(args, env)] as const;
      const pidFile = commands === unit.start ? join(root, pidFolder, unit.name) : undefined;
      if (!(await runLogged({ command, logFile, pidFile, env, cwd: root }, until)) && !mayFail) return false;
    }
    return true;
  }

  if (unit.oneshot) return runAll([...unit.startPre, ...unit.start, ...unit.startPost], signal);
  if (!(await runAll(unit.startPre, signal))) return false;

  // The main process and ExecStartPost run side by side, and the failure of one ends the other.
  const attempt = new AbortController();
  const stopListening = onAbort(signal, () => attempt.abort());
  const main = runAll(unit.start, attempt.signal).then((succeeded) => {
    if (!succeeded) attempt.abort();
    return succeeded;
  });
  const postSucceeded = await runAll(unit.startPost, attempt.signal);
  if (postSucceeded) started();
  else attempt.abort();
  return (await main.finally(stopListening)) && postSucceeded;
}

function readEnvironmentFiles(unit: Unit, root: string): Record<string, string> {
  const lines = unit.environmentFiles.flatMap(({ path, optional }) => {
    const text = readIfPresent(join(root, path));
    if (text === undefined && !optional) throw new Error(`its EnvironmentFile ${path} does not exist`);
    return text?.split('\n') ?? [];
  });
  return parseAssignments(lines.map((line) => line.trim().replace(/^(\w+)=(["'])(.*)\2$/, '$1=$3')));
}
