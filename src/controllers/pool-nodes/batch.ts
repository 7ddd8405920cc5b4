import { isOutdated, type Member } from '../node-pool/members.ts';

type Candidate = Pick<Member, 'name' | 'revision' | 'ready' | 'leaving' | 'updating'>;

/** The nodes whose update in place may begin. One that is not Ready cannot run the updater, and counts as unavailable. */
export function nextBatch<T extends Candidate>(
  members: T[],
  { revision, maxUnavailable }: { revision: string; maxUnavailable: number },
): T[] {
  const live = members.filter(({ leaving }) => !leaving);
  const serving = live.filter(({ ready, updating }) => ready && !updating);
  const room = maxUnavailable - (live.length - serving.length);
  return serving
    .filter((member) => isOutdated(member, revision))
    .toSorted((a, b) => a.name.localeCompare(b.name))
    .slice(0, Math.max(room, 0));
}
