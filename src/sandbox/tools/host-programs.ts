import { accessSync, constants, statSync } from 'node:fs';
import { basename, delimiter, isAbsolute, join } from 'node:path';
import { run } from '../linux/run.ts';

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

/** For a program that may take long, and whose untranslated output is read. */
export function outputOf(
  program: string,
  args: string[],
  options: { env: NodeJS.ProcessEnv; signal: AbortSignal; cwd?: string },
): Promise<string> {
  const env = { ...options.env, LC_ALL: 'C' };
  return run([program, ...args], { ...options, env, timeoutMs: 0, title: `${basename(program)} failed` });
}
