import { spawn } from 'node:child_process';
import { appendFileSync, closeSync } from 'node:fs';
import { openLog, writeFiles } from './files.ts';
import type { Argv } from './run.ts';

export interface LoggedProcess {
  command: Argv;
  logFile: string;
  pidFile?: string;
  cwd?: string;
  env?: NodeJS.ProcessEnv;
}

/** Runs a program to its end with its output in a log. Resolves with whether it succeeded, and never rejects. */
export function runLogged(
  { command, logFile, pidFile, cwd, env }: LoggedProcess,
  signal?: AbortSignal,
): Promise<boolean> {
  const [program, ...args] = command;
  const log = openLog(logFile);
  const child = spawn(program, args, {
    cwd,
    env,
    signal,
    killSignal: 'SIGKILL',
    stdio: ['ignore', log, log],
  });
  closeSync(log);
  if (pidFile) writeFiles('/', { [pidFile]: `${child.pid}\n` });
  return new Promise((resolve) => {
    child.on('error', (error) => appendFileSync(logFile, `${program}: ${error.message}\n`));
    child.on('close', (code) => resolve(code === 0));
  });
}
