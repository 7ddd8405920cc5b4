import { childCgroup } from './linux/cgroup.ts';
import { isolatedPid } from './linux/isolate.ts';
import type { Argv } from './linux/run.ts';
import type { State } from './state.ts';

/** The pid of the daemon or, given a node's name or a machine's UID, of that instance's init. */
export function runningPid(state: State, instance?: string): number | undefined {
  return isolatedPid(instance === undefined ? state.cgroup : childCgroup(state.cgroup, instance));
}

/** A command that runs in the network of `pid`, and sees the caller's files. */
export function inNetworkOf(pid: number, command: Argv): Argv {
  return ['nsenter', `--target=${pid}`, '--net', '--', ...command];
}
