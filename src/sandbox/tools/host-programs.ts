import { execFile } from 'node:child_process';
import { accessSync, constants, statSync } from 'node:fs';
import { basename, delimiter, isAbsolute, join } from 'node:path';

/** The first executable file of that name on the PATH, or else in one of `moreFolders`. */
export function findProgram(
  name: string,
  env: NodeJS.ProcessEnv,
  moreFolders: string[] = [],
): string | undefined {
  return [...(env.PATH ?? '').split(delimiter), ...moreFolders]
    .filter((folder) => isAbsolute(folder))
    .map((folder) => join(folder, name))
    .find(isExecutable);
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** Runs a program to its end and returns its output. A failure quotes the program's last words. */
export function outputOf(
  program: string,
  args: string[],
  options: { env: NodeJS.ProcessEnv; signal: AbortSignal; cwd?: string },
): Promise<string> {
  return new Promise((resolve, reject) => {
    const settings = { ...options, env: { ...options.env, LC_ALL: 'C' }, maxBuffer: 64 << 20 };
    execFile(program, args, settings, (error, stdout, stderr) => {
      if (!error) return resolve(stdout);
      if (options.signal.aborted) return reject(options.signal.reason);
      const lastWords = (stderr.trim() || stdout.trim() || error.message).split('\n').slice(-8).join('\n');
      reject(new Error(`${basename(program)} failed: ${lastWords}`, { cause: error }));
    });
  });
}
