import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { chmod, mkdir, mkdtemp, readdir, rename, rm, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';

const scratchPrefix = '.partial-';
// Far longer than any installation's deadline, so a folder this old has no owner left.
const abandonedAfterMs = 6 * 60 * 60 * 1000;

/** A folder name that changes whenever the recipe for its content does. */
export function recipeName(name: string, recipe: unknown): string {
  return `${name}-${createHash('sha256').update(JSON.stringify(recipe)).digest('hex').slice(0, 12)}`;
}

/**
 * Makes `folder` with `fill`, unless it exists. It appears by one rename, so it is either whole or
 * absent. Concurrent callers each do the work and the first rename wins: there is no lock to go stale.
 */
export async function installOnce(folder: string, fill: (staging: string) => Promise<void>): Promise<void> {
  if (existsSync(folder)) return;
  await withScratchFolder(dirname(folder), async (staging) => {
    await fill(staging);
    await rename(staging, folder).catch((error: unknown) => {
      if (!existsSync(folder)) throw error;
    });
  });
}

/** Lends a new folder under `parent`, and clears away those that killed processes left there. */
export async function withScratchFolder<T>(parent: string, use: (folder: string) => Promise<T>): Promise<T> {
  await mkdir(parent, { recursive: true });
  await removeAbandoned(parent);
  const folder = await mkdtemp(join(parent, scratchPrefix));
  try {
    await chmod(folder, 0o755);
    return await use(folder);
  } finally {
    await rm(folder, { recursive: true, force: true, maxRetries: 5 });
  }
}

async function removeAbandoned(parent: string): Promise<void> {
  for (const name of await readdir(parent)) {
    if (!name.startsWith(scratchPrefix)) continue;
    const path = join(parent, name);
    const found = await stat(path).catch(() => undefined);
    if (found && Date.now() - found.mtimeMs > abandonedAfterMs) {
      await rm(path, { recursive: true, force: true });
    }
  }
}
