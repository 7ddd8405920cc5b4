import { mkdirSync, openSync, readdirSync, readFileSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { errorCode } from '../../kube/errors.ts';

const maxLogBytes = 16 * 1024 * 1024;

// ENODEV and ESRCH are how cgroupfs and /proc say that an entry went away while it was open.
const absent = new Set(['ENOENT', 'ENOTDIR', 'ENODEV', 'ESRCH']);

export function unlessAbsent<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch (error) {
    if (absent.has(errorCode(error) ?? '')) return undefined;
    throw error;
  }
}

export function readIfPresent(path: string): string | undefined {
  return unlessAbsent(() => readFileSync(path, 'utf8'));
}

export function namesIn(folder: string): string[] {
  return unlessAbsent(() => readdirSync(folder).toSorted()) ?? [];
}

/** A reader, or the next start after a crash, finds the old contents or the new and never a part. */
export function replaceFile(path: string, contents: string, mode = 0o600): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(`${path}.new`, contents, { mode, flush: true });
  renameSync(`${path}.new`, path);
}

/** Writes files that are made afresh at each start. Keys are paths under `root`. */
export function writeFiles(root: string, files: Record<string, string>, mode = 0o644): void {
  for (const [path, contents] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), contents, { mode });
  }
}

/** Opens a log for appending, first setting it aside if it has grown large. */
export function openLog(path: string): number {
  mkdirSync(dirname(path), { recursive: true });
  if ((statSync(path, { throwIfNoEntry: false })?.size ?? 0) > maxLogBytes) renameSync(path, `${path}.old`);
  return openSync(path, 'a');
}
