import { timestampOf } from '../api/formats.ts';
import type { RunState } from '../api/sleep.ts';

// What runs of a control plane, given the wish that it sleep.

export interface Circumstances {
  /** It is meant to sleep, and nothing keeps it from stopping. */
  mayStop: boolean;
  /** A backup needs its etcd. */
  etcdHeld: boolean;
  available: boolean;
  /** Undefined if its nodes are not known. */
  hasNodes: boolean | undefined;
  now: number;
}

/** After this, a control plane that has not come up is Degraded like any other. */
export const startingMs = 5 * 60_000;

export function nextRun(run: RunState | undefined, facts: Circumstances): RunState | undefined {
  const { mayStop, etcdHeld, available, hasNodes, now } = facts;
  if (!mayStop && !run) return undefined;
  const mode = mayStop ? (etcdHeld ? 'EtcdOnly' : 'Stopped') : 'Starting';
  if (run?.mode !== mode) {
    const keepsNodes = hasNodes ?? run?.keepsNodes ?? true;
    return { mode, since: timestampOf(new Date(now)), keepsNodes };
  }
  return mode === 'Starting' && (available || now >= Date.parse(run.since) + startingMs) ? undefined : run;
}
