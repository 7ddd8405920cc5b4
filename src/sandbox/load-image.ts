import { loadArchive } from './images/load-archive.ts';
import { registryURL, requireReachable } from './running.ts';
import { requireState } from './state.ts';

/** Returns the names under which pods can now use the archive's images. */
export function loadImageInto(
  home: string,
  archive: { file: string; name: string | undefined; signal: AbortSignal },
): Promise<string[]> {
  const state = requireState(home);
  requireReachable(home, state);
  return loadArchive({ ...archive, registry: registryURL(state) });
}
