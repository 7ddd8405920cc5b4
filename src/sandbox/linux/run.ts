import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { basename, delimiter, join } from 'node:path';

export type Argv = readonly [program: string, ...args: string[]];

export const systemPath = '/usr/sbin:/usr/bin:/sbin:/bin';

export function systemProgram(name: string): string | undefined {
  return systemPath
    .split(delimiter)
    .map((folder) => join(folder, name))
    .find((path) => existsSync(path));
}

const maxQuotedLines = 30;

interface RunOptions {
  input?: string;
  env?: NodeJS.ProcessEnv;
  signal?: AbortSignal;
  cwd?: string;
  /** 0 leaves the deadline to the signal. */
  timeoutMs?: number;
  /** Stands for the command line in a failure's message. */
  title?: string;
}

/** Runs a program to its end and returns its output. A failure's message ends with what the program said. */
export function run([program, ...args]: Argv, options: RunOptions = {}): Promise<string> {
  const { input, env, cwd, signal, timeoutMs = 30_000 } = options;
  const title = options.title ?? [basename(program), ...args].join(' ');
  return new Promise((resolve, reject) => {
    const child = spawn(program, args, { env, cwd, signal, timeout: timeoutMs, killSignal: 'SIGKILL' });
    let output = '';
    let complaint = '';
    child.stdout.setEncoding('utf8').on('data', (text: string) => (output += text));
    child.stderr.setEncoding('utf8').on('data', (text: string) => (complaint += text));
    // A program that exits without reading its input is judged by its exit code.
    child.stdin.on('error', () => undefined).end(input);
    child.on('error', (error) => reject(signal?.aborted ? signal.reason : error));
    child.on('close', (code, endedBy) => {
      if (code === 0) return resolve(output);
      const cause = complaint.trim() || output.trim() || (endedBy ?? `exit code ${code}`);
      return reject(new Error(`${title}: ${cause.split('\n').slice(-maxQuotedLines).join('\n')}`));
    });
  });
}
