import { spawn } from 'node:child_process';
import { basename } from 'node:path';

export type Argv = readonly [program: string, ...args: string[]];

export const systemPath = '/usr/sbin:/usr/bin:/sbin:/bin';

interface RunOptions {
  input?: string;
  env?: NodeJS.ProcessEnv;
  signal?: AbortSignal;
  timeoutMs?: number;
}

/** Runs a short-lived program and returns its output. A failure's message ends with what the program said. */
export function run([program, ...args]: Argv, options: RunOptions = {}): Promise<string> {
  const { input, env, signal, timeoutMs = 30_000 } = options;
  return new Promise((resolve, reject) => {
    const child = spawn(program, args, { env, signal, timeout: timeoutMs, killSignal: 'SIGKILL' });
    let output = '';
    let complaint = '';
    child.stdout.setEncoding('utf8').on('data', (text: string) => (output += text));
    child.stderr.setEncoding('utf8').on('data', (text: string) => (complaint += text));
    // A program that exits without reading its input is judged by its exit code.
    child.stdin.on('error', () => undefined).end(input);
    child.on('error', reject).on('close', (code, endedBy) => {
      if (code === 0) return resolve(output);
      const cause = complaint.trim() || output.trim() || (endedBy ?? `exit code ${code}`);
      return reject(new Error(`${[basename(program), ...args].join(' ')}: ${cause}`));
    });
  });
}
