import { homedir } from 'node:os';
import { isAbsolute, join, resolve } from 'node:path';

/** Where downloads are kept. Sandboxes share it, and deleting it only costs time. */
export function cacheFolder(env: NodeJS.ProcessEnv = process.env): string {
  if (env.HYPERSHIFT_CACHE) return resolve(env.HYPERSHIFT_CACHE);
  return xdgFolder(env, 'XDG_CACHE_HOME', '.cache');
}

/** Where one sandbox keeps its state. */
export function homeFolder(env: NodeJS.ProcessEnv = process.env): string {
  if (env.HYPERSHIFT_HOME) return resolve(env.HYPERSHIFT_HOME);
  return xdgFolder(env, 'XDG_STATE_HOME', '.local/state');
}

function xdgFolder(env: NodeJS.ProcessEnv, variable: string, underHome: string): string {
  const base = env[variable];
  // The XDG specification says to ignore a relative path.
  return join(base && isAbsolute(base) ? base : join(env.HOME || homedir(), underHome), 'hypershift');
}
