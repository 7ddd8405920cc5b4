// A survey as conditions. No message holds a figure that drifts, so a settled cluster causes no writes.
import { no, unknown, yes, type Verdict } from '../../api/conditions.ts';
import { claimName, quorumOf } from '../../control-plane/etcd-members.ts';
import { etcdConditions } from './conditions.ts';
import { isBlank, isVoter, quotaLevels, strangers } from './plan.ts';
import type { Seat, Survey } from './survey.ts';

/** `volumes` are the claims on record. A seat without one has never held data. */
export function verdictsOn(survey: Survey, volumes: string[], frozen: boolean): Verdict[] {
  if (volumes.length === 0) {
    const { quorum, members, quota } = etcdConditions;
    return [quorum, members, quota].map((type) => unknown(type, 'WaitingForAvailable', 'etcd is starting'));
  }
  const established = survey.seats.filter(({ name }) => volumes.includes(claimName(name)));
  return [
    quorumVerdict(survey, established),
    membersVerdict(survey, established),
    quotaVerdict(survey),
    // A lone member has no peer to recover from.
    ...(established.length > 1 ? [recoveryVerdict(survey, established, frozen)] : []),
  ];
}

function quorumVerdict({ seats, members }: Survey, established: Seat[]): Verdict {
  const type = etcdConditions.quorum;
  if (members) {
    const voters = members.filter(({ learner }) => !learner).length;
    const serving = seats.filter((seat) => seat.serving).length;
    return yes(type, 'QuorumAvailable', `${serving} of ${voters} voting members serve`);
  }
  const ready = established.filter(({ pod }) => pod?.ready).length;
  if (!seats.some(({ status }) => status) && ready >= quorumOf(established.length))
    return unknown(
      type,
      'StatusUnknown',
      `etcd's pods are Ready, but the operator gets no answer from port 2379`,
    );
  const fix = 'No member is replaced without a quorum: bring the others back with their volumes.';
  return no(type, 'EtcdWaitingForQuorum', `${describe(established.filter(({ status }) => !status))}${fix}`);
}

function membersVerdict(survey: Survey, established: Seat[]): Verdict {
  const type = etcdConditions.members;
  const corrupt = survey.alarms.find((alarm) => alarm.type === 'CORRUPT');
  if (corrupt) {
    const name = survey.seats.find(({ member }) => member?.id === corrupt.member)?.name ?? 'A member';
    return no(
      type,
      'DataCorrupt',
      `${name} has raised etcd's CORRUPT alarm, and every write is refused. Find the damaged member with etcdctl endpoint hashkv, delete its claim, and once it is replaced run etcdctl alarm disarm.`,
    );
  }
  if (strangers(survey) > 0)
    return no(
      type,
      'UnknownMember',
      'etcd has a member that is none of its pods. It gets no maintenance until that is removed.',
    );
  const absent = survey.seats.filter(({ serving }) => !serving);
  if (absent.length === 0) return yes(type);
  // One slow answer, a roll or growth is no fault, so the kubelet must agree that a member is down.
  const down = absent.filter(
    (seat) => established.includes(seat) && seat.pod && !seat.pod.ready && !seat.pod.inTransit,
  );
  return down.length > 0
    ? no(type, 'MemberDown', describe(down).trim())
    : unknown(type, 'WaitingForMember', describe(absent).trim());
}

function describe(seats: Seat[]): string {
  return seats.map((seat) => `${seat.name} ${troubleOf(seat)}. `).join('');
}

function troubleOf(seat: Seat): string {
  const { pod, member, status, name } = seat;
  if (!pod) return 'has no pod';
  if (pod.deleting)
    return pod.inTransit ? 'is stopping' : 'does not stop; if its node is gone for good, delete the Node';
  if (member?.learner && pod.exit !== 'other') return 'is joining as a learner';
  if (status) return 'has no quorum';
  if (isBlank(seat)) return 'has an empty volume';
  if (pod.exit)
    return `has exited; see its log, and if its data is damaged, delete the claim ${claimName(name)}`;
  if (!pod.address) return 'is waiting for a node and its volume';
  return pod.inTransit ? 'is starting' : 'does not answer';
}

function quotaVerdict({ seats, alarms, quotaBytes }: Survey): Verdict {
  const type = etcdConditions.quota;
  const quota = `its quota of ${Math.round(quotaBytes / 2 ** 20)} MiB`;
  const fix = "Delete objects, or raise --quota-backend-bytes in etcd's extraArgs.";
  if (alarms.some((alarm) => alarm.type === 'NOSPACE'))
    return no(
      type,
      'QuotaExceeded',
      `etcd has reached ${quota}, and refuses writes until the operator can free space. ${fix}`,
    );
  // Only a quorum lists alarms, and a slow one must not make a full etcd seem to take writes.
  if (alarms.length === 0 && seats.some(({ status }) => status?.alarmed))
    return unknown(type, 'StatusUnknown', 'A member has an alarm, and did not say which in time');
  const used = seats.flatMap(({ status }) => status?.usedBytes ?? []);
  if (used.length === 0) return unknown(type, 'StatusUnknown', 'No member answers');
  return Math.max(...used) >= quotaBytes * quotaLevels.nearlyFull
    ? no(
        type,
        'QuotaNearlyReached',
        `etcd's data fills over ${quotaLevels.nearlyFull * 100}% of ${quota}. ${fix}`,
      )
    : yes(type);
}

function recoveryVerdict({ members }: Survey, established: Seat[], frozen: boolean): Verdict {
  const type = etcdConditions.recovery;
  const lost = established.filter((seat) => !isVoter(seat) || isBlank(seat) || seat.claim?.state !== 'ours');
  return !frozen && members && lost.length === 1 && established.length > 2
    ? yes(type, 'ReplacingMember', `Replacing ${lost[0]?.name}, whose volume is lost`)
    : no(type, 'AsExpected');
}
