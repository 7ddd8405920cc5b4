// Which clusters a new operator takes over next.
import type { Admission, Standing } from '../../api/fleet.ts';

export interface Member {
  key: string;
  /** This operator has taken it over. */
  taken: boolean;
  /** Its admission to this operator's rollout. */
  admission: Admission | undefined;
  /** Its own spec is paused or invalid, so nothing can be handed down. */
  blocked: boolean;
  /** Its latest spec has not run in full, perhaps because the operator before broke it. */
  unfinished: boolean;
  healthy: boolean;
}

export interface Pace {
  paused: boolean;
  batchSize: number;
  timeoutMs: number;
}

export interface Plan {
  admit: string[];
  standings: Map<string, Standing>;
}

/** A batch starts only while every cluster of the earlier ones is done and still healthy. */
export function planRollout(members: Member[], pace: Pace, now: number): Plan {
  const standings = new Map<string, Standing>();
  const queue: Member[] = [];
  for (const member of members) {
    const standing = ownStanding(member, pace, now);
    if (standing) standings.set(member.key, standing);
    else queue.push(member);
  }

  const present = new Set(standings.values());
  const reason = present.has('failed') ? 'stopped' : pace.paused ? 'paused' : 'waiting';
  const batch = reason === 'waiting' && !present.has('rolling') ? nextBatch(queue, pace.batchSize) : [];
  for (const { key } of queue) standings.set(key, reason);
  for (const key of batch) standings.set(key, 'rolling');
  return { admit: batch, standings };
}

/** Undefined for a cluster that is waiting for its turn. */
function ownStanding(member: Member, { timeoutMs }: Pace, now: number): Standing | undefined {
  const { taken, admission, blocked, unfinished, healthy } = member;
  if (!taken && blocked) return 'unfit';
  if (admission) {
    if (taken && !unfinished && healthy) return 'current';
    if (admission.skipped) return 'skipped';
    return now < admission.time + timeoutMs ? 'rolling' : 'failed';
  }
  if (taken) return 'current';
  // One that is unwell for reasons of its own would say nothing about the new operator, and a restart could harm it.
  return healthy || unfinished ? undefined : 'unfit';
}

function nextBatch(queue: Member[], size: number): string[] {
  return queue
    .toSorted((a, b) => Number(b.unfinished) - Number(a.unfinished) || (a.key < b.key ? -1 : 1))
    .slice(0, size)
    .map(({ key }) => key);
}
