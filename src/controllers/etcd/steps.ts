// Carries out what plan.ts has decided.
import type { HostedControlPlane } from '../../api/hosted-control-plane.ts';
import { ownerOf } from '../../control-plane/control-plane.ts';
import {
  claimName,
  etcdPorts,
  invitationName,
  memberURL,
  startingEnvironment,
} from '../../control-plane/etcd-members.ts';
import { ownedBy } from '../../control-plane/ownership.ts';
import { withEtcd, type EtcdClient } from '../../etcd/client.ts';
import { firstWilling } from '../../etcd/first-willing.ts';
import { grpcCodes, isGrpcError } from '../../etcd/grpc.ts';
import { handOver } from '../../etcd/hand-over.ts';
import { isApiError } from '../../kube/errors.ts';
import { evict } from '../../kube/eviction.ts';
import { configMaps, manifest, persistentVolumeClaims, pods } from '../../kube/resources.ts';
import type { Context } from '../context.ts';
import type { Step } from './plan.ts';
import { accessTo, type Seat, type Survey } from './survey.ts';

const callMs = 10_000;
export const maintenanceMs = 10 * 60_000;

/** The reason and the end of the message of an Event. */
const events: Partial<Record<Step['action'], [reason: string, message: string]>> = {
  handOver: ['EtcdLeaderMoved', 'handed the leadership over'],
  evict: ['EtcdMemberRestarted', 'is being restarted'],
  remove: ['EtcdMemberRemoved', 'has lost its data, and was removed'],
  addLearner: ['EtcdLearnerAdded', 'was added as a learner'],
  promote: ['EtcdMemberPromoted', 'has caught up, and now votes'],
  defragment: ['EtcdDefragmented', 'was defragmented'],
  disarm: ['EtcdAlarmDisarmed', 'and its peers take writes again'],
};

/** Returns false if etcd or the disruption budget says "not yet". */
export async function take(
  context: Context,
  object: HostedControlPlane,
  survey: Survey,
  step: Step,
): Promise<boolean> {
  try {
    await perform(context, object, survey, step);
  } catch (error) {
    const { unavailable, failedPrecondition, outOfRange } = grpcCodes;
    if (!isGrpcError(error, unavailable, failedPrecondition, outOfRange) && !isApiError(error, 429))
      throw error;
    context.log.debug({ namespace: object.metadata.namespace, step: step.action }, error.message);
    return false;
  }
  const event = events[step.action];
  if (event && 'seat' in step)
    context.events.record(object, 'Normal', event[0], `${step.seat.name} ${event[1]}`);
  return true;
}

async function perform(
  context: Context,
  object: HostedControlPlane,
  survey: Survey,
  step: Step,
): Promise<unknown> {
  const { client, caches, applier, signal } = context;
  const owner = ownerOf(object);
  const { namespace } = owner;
  const invitation = { namespace, name: invitationName };
  if (step.action === 'withdrawInvitation') return client.delete(configMaps, invitation, { signal });

  const { seat } = step;
  const access = accessTo(context, namespace);
  const serving = survey.seats.filter((each) => each.serving);
  const call = (on: Seat, work: (etcd: EtcdClient) => Promise<unknown>, ms = callMs): Promise<unknown> =>
    withEtcd(access.member(on), { ms, signal }, work);
  const leader = serving.find(({ status }) => status?.leader === status?.id) ?? serving[0] ?? seat;
  const reconfigure = (work: (etcd: EtcdClient) => Promise<unknown>): Promise<unknown> =>
    firstWilling([leader, ...serving.filter((each) => each !== leader)], (on) => call(on, work));
  const claim = { namespace, name: claimName(seat.name) };
  const deletePod = async (): Promise<unknown> =>
    seat.pod && client.delete(pods, { namespace, name: seat.name }, { uid: seat.pod.uid, signal });

  switch (step.action) {
    case 'handOver': {
      const targets = {
        leader: access.member(seat),
        serving: serving.map(access.member),
        gates: access.gates(),
      };
      return handOver({ ...targets, to: idOf(step.to) }, signal);
    }
    case 'restart':
      return deletePod();
    case 'evict':
      // Refused if a drain has just taken another member.
      return evict(client, { namespace, name: seat.name, uid: seat.pod?.uid }, signal);
    case 'vacate':
      await client.delete(persistentVolumeClaims, claim, { uid: seat.claim?.uid, signal });
      return deletePod();
    case 'remove':
      return reconfigure((etcd) => etcd.remove(idOf(seat)));
    case 'addLearner':
      return reconfigure((etcd) => etcd.addLearner(memberURL(namespace, seat.name, etcdPorts.peer)));
    case 'invite': {
      const members = survey.seats.filter(({ member }) => member).map(({ name }) => name);
      const data = startingEnvironment(namespace, members, 'existing');
      await applier.apply(ownedBy(owner, manifest(configMaps, { metadata: invitation, data })), signal);
      // It has been failing for want of this, and the kubelet would wait up to five minutes to try again.
      return deletePod();
    }
    case 'promote':
      return call(leader, (etcd) => etcd.promote(idOf(seat)));
    case 'markClaim': {
      const blank = manifest(persistentVolumeClaims, { metadata: { ...claim, uid: seat.claim?.uid } });
      const { metadata } = ownedBy(owner, blank);
      return caches.claims.observe(
        await client.patch(persistentVolumeClaims, claim, { metadata }, { signal }),
      );
    }
    case 'defragment':
      return call(seat, (etcd) => defragment(etcd, seat, survey.alarms.length > 0), maintenanceMs);
    case 'compact':
      return call(seat, (etcd) => etcd.compact(seat.status?.revision ?? 0n), maintenanceMs);
    case 'disarm':
      return call(seat, (etcd) => Promise.all(survey.alarms.map((alarm) => etcd.disarm(alarm))));
  }
}

/** A full member first drops its history, or it would win back only the gaps and soon be full again. */
async function defragment(etcd: EtcdClient, { status }: Seat, isFull: boolean): Promise<void> {
  if (isFull && status)
    await etcd.compact(status.revision).catch((error: unknown) => {
      // "Already compacted" is the answer only once this member has finished the earlier compaction.
      if (!isGrpcError(error, grpcCodes.outOfRange)) throw error;
    });
  await etcd.defragment();
}

function idOf({ name, member }: Seat): bigint {
  if (!member) throw new Error(`${name} is not a member of etcd`);
  return member.id;
}
