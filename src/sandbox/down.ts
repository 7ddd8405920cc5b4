import { rm, rmdir } from 'node:fs/promises';
import { recordedTool, stopDaemon } from './launch.ts';
import { ownedPaths } from './layout.ts';
import { namesIn } from './linux/files.ts';
import { withFolderLock } from './linux/folder-lock.ts';
import { closeInternet } from './network/internet.ts';
import { requireRoot } from './prerequisites.ts';
import { readState } from './state.ts';
import { takeBack } from './sudo-caller.ts';

/** Deletes the sandbox in a home, running or not, and says what was done. */
export async function sandboxDown(home: string, signal: AbortSignal): Promise<string> {
  const nothing = `There is no sandbox in ${home}.`;
  if (namesIn(home).length === 0) return nothing;
  if (!readState(home))
    throw new Error(`${home} is not a sandbox, so nothing was deleted. Check HYPERSHIFT_HOME.`);
  requireRoot();

  return withFolderLock(home, signal, async () => {
    const state = readState(home);
    if (state) {
      await takeBack(home);
      await stopDaemon(state);
      if (state.nameServers) await closeInternet(recordedTool(state, 'nft'), state.id);
      for (const path of ownedPaths(home)) await rm(path, { recursive: true, force: true });
    }
    const others = namesIn(home);
    if (others.length > 0)
      return `Deleted the sandbox, and kept what else is in ${home}: ${others.join(', ')}`;
    // The home may be a mount point or a link, and then it stays, empty.
    await rmdir(home).catch(() => undefined);
    return state ? `Deleted the sandbox in ${home}.` : nothing;
  });
}
