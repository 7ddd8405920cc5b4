import { no, yes, type Verdict } from '../../api/conditions.ts';
import { rolloutBounds } from '../../api/pool-management.ts';
import type { Attempts } from '../guest/attempts.ts';
import { drainedAt, nextDrainCheckMs } from '../machine/drain.ts';
import { isOutdated, type Member } from '../node-pool/members.ts';
import { rolloutHealthy } from '../node-pool/rollout-status.ts';
import { firstFew } from '../verdicts.ts';
import { nextBatch } from './batch.ts';
import { beginUpdate, continueUpdate, updatingSince, type Updates } from './updates.ts';

interface Options {
  /** Whether more nodes may begin. Those that have are always seen through. */
  mayBegin: boolean;
  startupMs: number;
  attempts: Attempts;
}

/** Takes every update a step further. `againInMs` is Infinity if only a change can bring the next one. */
export async function updateInPlace(
  updates: Updates,
  members: Member[],
  { mayBegin, startupMs, attempts }: Options,
): Promise<{ verdict: Verdict; againInMs: number }> {
  const { pool, revision } = updates;
  const { maxUnavailable } = rolloutBounds(pool.spec, pool.status?.desiredReplicas || members.length);
  // A drain takes as long as the budgets say, so the time runs from its end.
  const stalled = members.some(
    ({ node, updating, leaving }) => node && updating && !leaving && Date.now() - drainedAt(node) > startupMs,
  );
  const batch = mayBegin && !stalled ? nextBatch(members, { revision, maxUnavailable }) : [];
  const waits: string[] = [];
  let againInMs = Infinity;
  for (const { node } of [...members.filter(({ updating, leaving }) => updating && !leaving), ...batch]) {
    if (!node) continue;
    const since = updatingSince(node) || Date.now();
    const waiting = await attempts.run(`update the node ${node.metadata.name}`, node, async () =>
      continueUpdate(updates, updatingSince(node) ? node : await beginUpdate(updates, node)),
    );
    if (waiting) waits.push(`Node ${node.metadata.name}: ${waiting}`);
    againInMs = Math.min(againInMs, nextDrainCheckMs(since));
  }

  if (stalled && waits.length > 0) {
    const message = `The update to the revision ${revision} has not ended in time, and goes to no further node. ${firstFew(waits)}`;
    return { verdict: no(rolloutHealthy, 'Stalled', message), againInMs };
  }
  const isBlocked = mayBegin && againInMs === Infinity && members.some((each) => isOutdated(each, revision));
  const unready = members.filter(({ ready, leaving }) => !ready && !leaving).map(({ name }) => name);
  const message =
    isBlocked && unready.length > 0 ? `Waiting for these to be Ready: ${firstFew(unready)}` : firstFew(waits);
  return { verdict: yes(rolloutHealthy, 'AsExpected', message), againInMs };
}
