// The one thing to do next to a managed etcd. Nothing is remembered between steps, so the operator may stop at any.
import type { Seat, Survey } from './survey.ts';

export type Step =
  | { action: 'handOver'; seat: Seat; to: Seat }
  | { action: 'withdrawInvitation' }
  | { action: SeatAction; seat: Seat };

type SeatAction =
  /** Deletes a pod that serves nothing. */
  | 'restart'
  /** Deletes a pod that serves, if the disruption budget allows. */
  | 'evict'
  /** Lets go of a doomed claim, so that the StatefulSet makes another. */
  | 'vacate'
  | 'remove'
  | 'addLearner'
  | 'invite'
  | 'promote'
  | 'markClaim'
  | 'defragment'
  | 'compact'
  | 'disarm';

/** Shares of the quota. */
export const quotaLevels = { nearlyFull: 0.8, disarmBelow: 0.9 };
const worthDefragmenting = { sizeBytes: 100 * 2 ** 20, freeShare: 0.45, freeShareNearQuota: 0.1 };

export function nextStep(survey: Survey): Step | undefined {
  const urgent = relieveLeader(survey) ?? withdrawInvitation(survey) ?? restartStopped(survey);
  // A member that someone added by hand spoils the arithmetic of all that follows.
  if (urgent || !survey.members || strangers(survey) > 0) return urgent;
  return (
    markClaim(survey) ??
    replace(survey) ??
    join(survey) ??
    (survey.seats.every(isSound) ? (roll(survey) ?? reclaimSpace(survey)) : undefined)
  );
}

export function strangers({ members = [], seats }: Survey): number {
  return members.length - seats.filter(({ member }) => member).length;
}

export function isVoter({ member }: Seat): boolean {
  return member !== undefined && !member.learner;
}

/** etcd has exited because its volume is empty. */
export function isBlank({ pod, status }: Seat): boolean {
  return !status && pod?.exit === 'emptyVolume' && !pod.deleting;
}

function isLeader({ serving, status }: Seat): boolean {
  return serving && status?.leader === status?.id;
}

function isStaying({ serving, pod }: Seat): boolean {
  return serving && pod?.deleting === false;
}

function isSound(seat: Seat): boolean {
  return isStaying(seat) && seat.pod?.ready === true && seat.claim?.state !== 'doomed';
}

/** A voter can be spared only while two others are sound. */
function canSpare({ seats }: Survey, seat: Seat): boolean {
  return !isVoter(seat) || seats.filter((each) => each !== seat && isSound(each)).length >= 2;
}

function handOver({ seats }: Survey, seat: Seat): Step | undefined {
  const heirs = seats.filter((each) => each !== seat && isStaying(each));
  const to = heirs.find(({ pod }) => !pod?.outdated) ?? heirs[0];
  return to && { action: 'handOver', seat, to };
}

/** The leader first makes way, and is then a follower like any other. */
function disturb(survey: Survey, action: SeatAction, candidates: Seat[]): Step | undefined {
  const seat = candidates.find((each) => !isLeader(each)) ?? candidates[0];
  return seat && ((isLeader(seat) ? handOver(survey, seat) : undefined) ?? { action, seat });
}

/** Someone else, such as a drain, is stopping the leader. */
export function relieveLeader(survey: Survey): Step | undefined {
  const seat = survey.seats.find((each) => isLeader(each) && each.pod?.deleting);
  return seat && handOver(survey, seat);
}

function expectedLearner({ seats }: Survey): Seat | undefined {
  return seats.find(({ member }) => member?.learner && !member.started);
}

function withdrawInvitation(survey: Survey): Step | undefined {
  return survey.invited && !expectedLearner(survey) ? { action: 'withdrawInvitation' } : undefined;
}

/** The new template may be what a stopped member needs, and it has nothing to lose. */
function restartStopped({ seats }: Survey): Step | undefined {
  const seat = seats.find(({ pod, status }) => pod?.outdated && !pod.deleting && !pod.ready && !status);
  return seat && seats.length > 1 ? { action: 'restart', seat } : undefined;
}

function markClaim({ seats }: Survey): Step | undefined {
  const seat = seats.find(({ serving, claim }) => serving && claim?.state === 'unmarked');
  return seat && { action: 'markClaim', seat };
}

/** Whatever became of the volume, the member is removed only once it has been seen to start without its data. */
function replace(survey: Survey): Step | undefined {
  const spare = survey.seats.filter((seat) => canSpare(survey, seat));
  const doomed = spare.find(({ claim, pod }) => claim?.state === 'doomed' && !pod?.deleting);
  if (doomed) return disturb(survey, doomed.serving ? 'evict' : 'vacate', [doomed]);
  const seat = spare.find((each) => each.member?.started && isBlank(each));
  return seat && { action: 'remove', seat };
}

/** A learner has no vote, so one that never starts costs nothing. */
function join(survey: Survey): Step | undefined {
  const { seats, invited } = survey;
  if (!seats.filter(isVoter).every(isStaying)) return undefined;
  // Two voters stop when either does, so a second gets its vote only when the third has a node and a volume.
  if (!seats.every(({ pod }) => pod?.address)) return undefined;
  const learner = seats.find(({ member }) => member?.learner);
  if (learner?.member?.started) return learner.status && { action: 'promote', seat: learner };
  if (learner) return invited ? undefined : { action: 'invite', seat: learner };
  const seat = seats.find(({ member }) => !member);
  return seat && { action: 'addLearner', seat };
}

/** A lone member is left to its StatefulSet. */
function roll(survey: Survey): Step | undefined {
  const outdated = survey.seats.filter((seat) => seat.pod?.outdated && canSpare(survey, seat));
  return disturb(survey, 'evict', outdated);
}

function reclaimSpace(survey: Survey): Step | undefined {
  const { seats, alarms, quotaBytes } = survey;
  if (alarms.some(({ type }) => type === 'CORRUPT')) return undefined;
  const step = disturb(
    survey,
    'defragment',
    seats.filter((seat) => isFragmented(survey, seat)),
  );
  const [seat] = seats;
  if (step || !seat || alarms.length === 0) return step;
  const hasRoom = seats.every(
    ({ status }) => status && status.sizeBytes < quotaBytes * quotaLevels.disarmBelow,
  );
  // The API server compacts only after a write of its own, which a full etcd refuses.
  return { action: hasRoom ? 'disarm' : 'compact', seat };
}

function isFragmented({ seats, quotaBytes }: Survey, { status }: Seat): boolean {
  if (!status) return false;
  const { sizeBytes, usedBytes } = status;
  const freeShare = 1 - usedBytes / sizeBytes;
  if (sizeBytes >= quotaBytes * quotaLevels.nearlyFull)
    return freeShare >= worthDefragmenting.freeShareNearQuota;
  // A lone member would stall its whole cluster, which only a full database is worth.
  const isLarge = sizeBytes >= Math.min(worthDefragmenting.sizeBytes, quotaBytes / 4);
  return seats.length > 1 && isLarge && freeShare >= worthDefragmenting.freeShare;
}
