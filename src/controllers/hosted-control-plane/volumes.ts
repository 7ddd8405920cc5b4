// etcd's volumes: made once and recorded. The etcd controller replaces a minority of them, and nothing replaces more.
import type { ControlPlaneState } from '../../api/control-plane-state.ts';
import { timestampOf } from '../../api/formats.ts';
import type { HostedControlPlane } from '../../api/hosted-control-plane.ts';
import { annotations, labels, managedBy } from '../../api/names.ts';
import { etcd, etcdClaim } from '../../control-plane/components/etcd.ts';
import { ownerOf } from '../../control-plane/control-plane.ts';
import { claimName, memberCount, memberNames, quorumOf } from '../../control-plane/etcd-members.ts';
import { isOwnedBy, ownedBy } from '../../control-plane/ownership.ts';
import { type StatefulSet, statefulSets } from '../../kube/resources.ts';
import type { Context } from '../context.ts';
import { findLive } from '../find-live.ts';

/** A sentence for each recorded volume that is lost, if too few are left for a quorum. */
export async function findVolumeLosses(
  context: Context,
  object: HostedControlPlane,
  { volumes = [] }: ControlPlaneState,
): Promise<string[]> {
  const owner = ownerOf(object);
  const { namespace } = owner;
  const losses: string[] = [];
  for (const name of volumes) {
    const claim = await findLive(context, context.caches.claims, { namespace, name });
    const what = `PersistentVolumeClaim ${namespace}/${name}`;
    if (!claim) losses.push(`${what} is gone.`);
    else if (claim.metadata.deletionTimestamp) losses.push(`${what} is being deleted.`);
    else if (claim.status?.phase === 'Lost') losses.push(`${what} has lost its volume.`);
    else if (!isOwnedBy(owner, claim)) {
      const marks = `the labels ${labels.managedBy}=${managedBy} and ${labels.clusterID}=${owner.clusterID}, and the annotation ${annotations.cluster}=${owner.cluster}`;
      losses.push(`${what} is not the one that held the data (a restored one needs ${marks}).`);
    }
  }
  return volumes.length - losses.length >= quorumOf(volumes.length) ? [] : losses;
}

/** Makes the claims that have never been made, and returns the record as it then is. */
export async function ensureVolumes(
  context: Context,
  object: HostedControlPlane,
  state: ControlPlaneState,
): Promise<ControlPlaneState> {
  if (object.spec.etcd.managementType !== 'Managed') return state;
  const running = context.caches.statefulSets.get({ namespace: object.metadata.namespace, name: etcd.name });
  const next = state.volumes?.length
    ? recordJoined(context, object, state)
    : await found(context, object, state, running);
  if (running) await setUpdateStrategy(context, running, memberCount(object.spec, next));
  return next;
}

/** The founders' volumes go on record once etcd has run on them, which is before the API server first starts. */
async function found(
  context: Context,
  object: HostedControlPlane,
  { etcdFounders, ...state }: ControlPlaneState,
  running: StatefulSet | undefined,
): Promise<ControlPlaneState> {
  const { client, caches, signal } = context;
  // Were the number to change now, the newcomers would found a second cluster beside the first.
  const count = etcdFounders ?? (running ? 1 : memberCount(object.spec, state));
  const claims = memberNames(count).map((name) => ownedBy(ownerOf(object), etcdClaim(object.spec, name)));
  for (const claim of claims) {
    if (await findLive(context, caches.claims, claim.metadata)) continue;
    caches.claims.observe(await client.create(caches.claims.resource, claim, { signal }));
  }
  if (running?.status?.readyReplicas === count) {
    const restore = state.restore && { restore: { ...state.restore, completedAt: timestampOf(new Date()) } };
    return { ...state, ...restore, volumes: claims.map(({ metadata }) => metadata.name) };
  }
  const canGrow = object.spec.controllerAvailabilityPolicy === 'HighlyAvailable';
  return canGrow ? { ...state, etcdFounders: count } : state;
}

/** The etcd controller marks a later member's claim as ours once that member has all the data. */
function recordJoined(
  { caches }: Context,
  object: HostedControlPlane,
  state: ControlPlaneState,
): ControlPlaneState {
  const owner = ownerOf(object);
  const volumes = memberNames(memberCount(object.spec, state))
    .map(claimName)
    .filter((name) => {
      const claim = caches.claims.get({ namespace: owner.namespace, name });
      return state.volumes?.includes(name) || (claim && isOwnedBy(owner, claim));
    });
  return { ...state, volumes };
}

/** An apply cannot do this: it leaves the defaulted `rollingUpdate` in place, which OnDelete forbids. */
async function setUpdateStrategy(
  { client, caches, signal }: Context,
  running: StatefulSet,
  members: number,
): Promise<void> {
  const type = members > 1 ? 'OnDelete' : 'RollingUpdate';
  if (running.spec?.updateStrategy?.type === type) return;
  const spec = { updateStrategy: { type, rollingUpdate: null } };
  caches.statefulSets.observe(await client.patch(statefulSets, running.metadata, { spec }, { signal }));
}
