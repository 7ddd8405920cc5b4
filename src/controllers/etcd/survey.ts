// What Kubernetes and etcd itself say of each member.
import type { HostedControlPlane } from '../../api/hosted-control-plane.ts';
import { labels } from '../../api/names.ts';
import { gatePorts } from '../../api/ports.ts';
import { certificates } from '../../control-plane/certificates.ts';
import { ownerOf } from '../../control-plane/control-plane.ts';
import {
  claimName,
  etcdPorts,
  etcdService,
  invitationName,
  memberNames,
  memberURL,
} from '../../control-plane/etcd-members.ts';
import { isOwnedBy, type Owner } from '../../control-plane/ownership.ts';
import { withEtcd, type Alarm, type Member, type MemberStatus, type Target } from '../../etcd/client.ts';
import type { PersistentVolumeClaim, Pod, StatefulSet } from '../../kube/resources.ts';
import { secretValue } from '../../kube/secret-data.ts';
import type { Context } from '../context.ts';
import { findLive } from '../find-live.ts';
import { secretsIn } from '../lookup.ts';
import { podState, type PodState } from './pod-state.ts';

/** A place in the StatefulSet, which may or may not have a pod, a volume and a member. */
export interface Seat {
  name: string;
  pod?: PodState | undefined;
  /** `unmarked`: the StatefulSet made it, and it is not known to hold the data. `doomed`: it is lost, or being deleted. */
  claim?: { uid: string | undefined; state: 'ours' | 'unmarked' | 'doomed' } | undefined;
  /** Unknown without a quorum. */
  member?: Member | undefined;
  /** Only if it answers. */
  status?: MemberStatus | undefined;
  /** It answers, and is in touch with a quorum. */
  serving: boolean;
}

export interface Survey {
  seats: Seat[];
  /** Undefined without a quorum. */
  members: Member[] | undefined;
  alarms: Alarm[];
  quotaBytes: number;
  /** Whether a member with an empty volume can join. */
  invited: boolean;
}

/** How to reach what a survey found. */
export interface Access {
  member: (seat: Seat) => Target;
  gates: () => Target[];
}

interface Answer {
  status?: MemberStatus;
  members?: Member[];
  alarms?: Alarm[];
}

const answerMs = 3000;
const defaultQuotaBytes = 2 * 2 ** 30;

/** By the pods' addresses, because DNS lags behind a restart. */
export function accessTo({ caches, pods }: Context, namespace: string): Access {
  const secret = secretsIn(caches, namespace)(certificates.etcdClient.secret);
  const [ca = '', cert = '', key = ''] = ['ca.crt', 'tls.crt', 'tls.key'].map((name) =>
    secretValue(secret, name),
  );
  const target = (host: string, port: number): Target => ({
    host,
    port,
    dialler: pods,
    serverName: etcdService,
    tls: { ca, cert, key },
  });
  return {
    member: ({ name, pod }) => {
      if (!pod?.address) throw new Error(`pod ${namespace}/${name} has no address`);
      return target(pod.address, etcdPorts.client);
    },
    gates: () =>
      caches.pods
        .list(namespace)
        .filter(({ metadata }) => metadata.labels?.[labels.component] === 'kube-apiserver')
        .flatMap(({ status }: Pod) => (status?.podIP ? [target(status.podIP, gatePorts.control)] : [])),
  };
}

export async function surveyOf(
  context: Context,
  object: HostedControlPlane,
  workload: StatefulSet,
): Promise<Survey> {
  const { caches, signal } = context;
  const owner = ownerOf(object);
  const { namespace } = owner;
  const access = accessTo(context, namespace);
  const found = await Promise.all(
    memberNames(workload.spec?.replicas ?? 1).map(async (name) => {
      const pod = caches.pods.get({ namespace, name });
      const claim = await findLive(context, caches.claims, { namespace, name: claimName(name) });
      const seat: Seat = {
        name,
        pod: pod && podState(pod, workload),
        claim: claim && { uid: claim.metadata.uid, state: claimState(owner, claim) },
        serving: false,
      };
      return { seat, ...(seat.pod?.address && (await ask(access.member(seat), signal))) };
    }),
  );
  signal.throwIfAborted();

  const { members, alarms = [] } = found.find((answer) => answer.members) ?? {};
  const seats = found.map(({ seat, status, members: seen }) => {
    const member = members?.find(
      ({ peerURL }) => peerURL === memberURL(namespace, seat.name, etcdPorts.peer),
    );
    return {
      ...seat,
      member,
      status,
      serving: seen !== undefined && member?.id === status?.id && !member?.learner,
    };
  });
  const invited = caches.configMaps.get({ namespace, name: invitationName }) !== undefined;
  return { seats, members, alarms, quotaBytes: quotaOf(workload), invited };
}

/** As much as the member can tell. A learner, or one without a quorum, gives only its status. */
async function ask(target: Target, signal: AbortSignal): Promise<Answer> {
  const answer: Answer = {};
  await withEtcd(target, { ms: answerMs, signal }, async (etcd) => {
    answer.status = await etcd.status();
    await etcd.exists('health');
    // Listing alarms is a write to the log, so it is done only when there are some.
    answer.alarms = answer.status.alarmed ? await etcd.alarms() : [];
    answer.members = await etcd.members();
  }).catch(() => undefined);
  return answer;
}

function claimState(owner: Owner, claim: PersistentVolumeClaim): 'ours' | 'unmarked' | 'doomed' {
  if (claim.metadata.deletionTimestamp || claim.status?.phase === 'Lost') return 'doomed';
  return isOwnedBy(owner, claim) ? 'ours' : 'unmarked';
}

/** etcd 3.5 does not tell its quota, and extra flags may have set it. */
function quotaOf({ spec }: StatefulSet): number {
  const flag = spec?.template.spec?.containers[0]?.command?.findLast((each) =>
    each.startsWith('--quota-backend-bytes='),
  );
  const bytes = Number(flag?.split('=')[1]);
  if (bytes < 0) return Infinity;
  return bytes || defaultQuotaBytes;
}
