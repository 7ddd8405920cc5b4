import { spawnSync } from 'node:child_process';
import { findProgram } from '../../src/sandbox/tools/host-programs.ts';
import { ensureTools } from '../../src/sandbox/tools/toolbox.ts';

/** A command prefix that runs a program in a new network namespace with only loopback, if one can be made. */
export async function isolationCommand(tools: {
  cache: string;
  signal: AbortSignal;
}): Promise<string[] | undefined> {
  const ip = findProgram('ip', process.env, ['/usr/sbin', '/sbin']) ?? (await fetchIp(tools));
  if (!ip) return undefined;
  const withLoopback = ['--net', 'sh', '-c', '"$0" link set lo up && exec "$@"', ip];
  // Only raising loopback needs the mapped root. The tests get their own user back, with no capabilities.
  const asSelf = ['unshare', `--map-user=${process.getuid?.()}`, `--map-group=${process.getgid?.()}`];
  const works = (args: string[]): boolean =>
    spawnSync('unshare', [...args, 'true'], { stdio: 'ignore', timeout: 10_000 }).status === 0;
  const args = [withLoopback, ['--map-root-user', ...withLoopback, ...asSelf]].find(works);
  return args && ['unshare', ...args];
}

async function fetchIp(tools: { cache: string; signal: AbortSignal }): Promise<string | undefined> {
  try {
    return (await ensureTools({ ...tools, set: 'network' })).path('ip');
  } catch {
    // The runner then says that it goes without a namespace.
    tools.signal.throwIfAborted();
    return undefined;
  }
}
