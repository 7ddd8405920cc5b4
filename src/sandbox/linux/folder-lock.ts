import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, fstatSync, mkdirSync, openSync, statSync } from 'node:fs';

const patienceSeconds = 900;

/**
 * Runs `work` while holding a lock on a folder, which is made if need be. Node has no flock(2), so flock(1) locks
 * a descriptor that we keep. The kernel releases it however we end.
 */
export async function withFolderLock<T>(
  folder: string,
  signal: AbortSignal | undefined,
  work: () => Promise<T>,
): Promise<T> {
  for (;;) {
    mkdirSync(folder, { recursive: true });
    const fd = openSync(folder, 'r');
    try {
      const flock = spawn('flock', ['--timeout', String(patienceSeconds), '0'], {
        stdio: [fd, 'ignore', 'inherit'],
        signal,
      });
      await once(flock, 'exit');
      if (flock.exitCode !== 0)
        throw new Error(`another hypershift command still holds ${folder}. End it and retry.`);
      // The last holder may have deleted the folder.
      if (statSync(folder, { throwIfNoEntry: false })?.ino === fstatSync(fd).ino) return await work();
    } finally {
      closeSync(fd);
    }
  }
}
