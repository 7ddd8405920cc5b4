import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { messageOf } from '../kube/errors.ts';
import { withDeadline } from '../kube/waiting.ts';
import { pathIn } from './layout.ts';
import {
  callerCgroup,
  makeRoomUnder,
  needsSystemdScope,
  restoreCaller,
  sandboxCgroupPrefix,
} from './linux/caller-cgroup.ts';
import { childCgroup, destroyCgroup } from './linux/cgroup.ts';
import { startIsolated } from './linux/isolate.ts';
import { systemPath } from './linux/run.ts';
import { addressPlan, conflictingRoute } from './network/address-plan.ts';
import { connectHost, hostLinkName, hostRoutes, removeLink } from './network/host-link.ts';
import { writeState, type State } from './state.ts';

const startTimeoutMs = 60_000;

/** A program of the sandbox's or, if the cache has been deleted, the host's. */
export function recordedTool({ toolFolder }: State, name: string): string {
  return existsSync(join(toolFolder, name)) ? join(toolFolder, name) : name;
}

/** Ends whatever is running or was left by a crash. Mounts and namespaces go with their last process. */
export async function stopDaemon(state: State): Promise<void> {
  await destroyCgroup(state.cgroup);
  restoreCaller(state.cgroup.map((folder) => dirname(folder)));
  await removeLink(recordedTool(state, 'ip'), hostLinkName(state.id));
}

/** Returns the state with the new daemon's cgroup. */
export async function startDaemon(
  home: string,
  stopped: State,
  distFolder: string,
  signal: AbortSignal,
): Promise<State> {
  await stopDaemon(stopped);
  const ip = recordedTool(stopped, 'ip');
  const conflict = conflictingRoute(stopped.subnet, await hostRoutes(ip));
  if (conflict) {
    throw new Error(
      `the sandbox's range ${stopped.subnet} now overlaps this machine's route to ${conflict}. ` +
        'Remove that route, or delete the sandbox with: hypershift dev down',
    );
  }

  let state = stopped;
  const start = (starting: AbortSignal): Promise<unknown> =>
    startIsolated({
      program: [join(distFolder, 'sandbox-daemon.mjs'), home],
      namespaces: [],
      ...(needsSystemdScope() && {
        launcher: ['systemd-run', '--scope', '--quiet', '--collect', '--property=Delegate=yes'],
      }),
      // The caller's PATH, because it decides which tools the cache is asked for.
      env: { PATH: `${process.env['PATH'] ?? ''}:${systemPath}`, LOG_LEVEL: process.env['LOG_LEVEL'] },
      logFile: pathIn(home, 'logs', 'daemon.log'),
      cgroup: (pid) => {
        const caller = callerCgroup(pid);
        state = { ...stopped, cgroup: [...childCgroup(caller, sandboxCgroupPrefix + stopped.id)] };
        writeState(home, state);
        makeRoomUnder(caller);
        return state.cgroup;
      },
      connect: (pid) => connectHost(ip, hostLinkName(stopped.id), addressPlan(stopped.subnet), pid),
      signal: starting,
    });
  try {
    await withDeadline(
      { ms: startTimeoutMs, message: `no answer in ${startTimeoutMs / 1000} s`, signal },
      start,
    );
    return state;
  } catch (error) {
    await stopDaemon(state);
    throw new Error(`cannot start the sandbox: ${messageOf(error)}`, { cause: error });
  }
}
