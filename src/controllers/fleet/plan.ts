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
  /** Those that have just come through. */
  done: string[];
  standings: Map<string, Standing>;
}

/** A batch starts only while every cluster of the earlier ones is done and still healthy. */
export function planRollout(members: Member[], pace: Pace, now: number): Plan {
  const queue = new Set(members.filter(isQueued));
  const standings = new Map<string, Standing>();
  for (const member of members) {
    if (!queue.has(member))
      standings.set(member.key, standingOf(member, queue.size > 0, now - pace.timeoutMs));
  }

  const present = new Set(standings.values());
  const reason = present.has('failed') ? 'stopped' : pace.paused ? 'paused' : 'waiting';
  const admit = reason === 'waiting' && !present.has('rolling') ? nextBatch([...queue], pace.batchSize) : [];
  for (const { key } of queue) standings.set(key, reason);
  for (const key of admit) standings.set(key, 'rolling');
  const done = members.filter((each) => each.admission && !each.admission.outcome && isThrough(each));
  return { admit, done: done.map(({ key }) => key), standings };
}

/** A fleet of such members needs no step, and all of them are current. */
export function isSettled({ taken, admission }: Member): boolean {
  return taken && (!admission || admission.outcome === 'done');
}

// One that is unwell for reasons of its own would say nothing about the new operator, and a restart could harm it.
function isQueued({ taken, admission, blocked, healthy, unfinished }: Member): boolean {
  return !taken && !admission && !blocked && (healthy || unfinished);
}

function isThrough({ taken, unfinished, healthy }: Member): boolean {
  return taken && !unfinished && healthy;
}

function standingOf(member: Member, othersWait: boolean, overdueBefore: number): Standing {
  const { taken, admission, blocked, healthy } = member;
  if (!taken && (blocked || !admission)) return 'unfit';
  if (!admission || isThrough(member)) return 'current';
  if (admission.outcome === 'skipped') return 'skipped';
  if (admission.outcome === 'done') return healthy || !othersWait ? 'current' : 'failed';
  return admission.time > overdueBefore ? 'rolling' : 'failed';
}

function nextBatch(queue: Member[], size: number): string[] {
  return queue
    .toSorted((a, b) => Number(b.unfinished) - Number(a.unfinished) || (a.key < b.key ? -1 : 1))
    .slice(0, size)
    .map(({ key }) => key);
}
