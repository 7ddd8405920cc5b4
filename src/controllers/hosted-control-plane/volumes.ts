// etcd's volumes: made once, recorded, and never made again.
import type { ControlPlaneState } from '../../api/control-plane-state.ts';
import type { HostedControlPlane } from '../../api/hosted-control-plane.ts';
import { annotations, labels, managedBy } from '../../api/names.ts';
import { etcd, etcdClaim } from '../../control-plane/components/etcd.ts';
import { ownerOf } from '../../control-plane/control-plane.ts';
import { isOwnedBy, ownedBy } from '../../control-plane/ownership.ts';
import type { Caches } from '../caches.ts';
import type { Context } from '../context.ts';
import { findLive } from '../find-live.ts';

/** A sentence for each recorded volume whose loss stops the control plane. */
export async function findVolumeLosses(
  context: Context,
  object: HostedControlPlane,
  state: ControlPlaneState,
): Promise<string[]> {
  const owner = ownerOf(object);
  const { namespace } = owner;
  const losses: string[] = [];
  for (const name of state.volumes ?? []) {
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
  return losses;
}

/** Makes the claims that have never been made, and returns the record as it then is. */
export async function ensureVolumes(
  context: Context,
  object: HostedControlPlane,
  state: ControlPlaneState,
): Promise<ControlPlaneState> {
  if (object.spec.etcd.managementType !== 'Managed') return state;
  await ensureClaim(context, object, state);
  return recordVolume(context.caches, object, state);
}

async function ensureClaim(
  context: Context,
  object: HostedControlPlane,
  state: ControlPlaneState,
): Promise<void> {
  const { client, caches, signal } = context;
  const claim = ownedBy(ownerOf(object), etcdClaim(object.spec));
  if (state.volumes?.length || (await findLive(context, caches.claims, claim.metadata))) return;
  caches.claims.observe(await client.create(caches.claims.resource, claim, { signal }));
}

/** A volume goes on record once etcd has run on it, which is before the API server first starts. */
function recordVolume(
  caches: Caches,
  object: HostedControlPlane,
  state: ControlPlaneState,
): ControlPlaneState {
  const members = caches.statefulSets.get({ namespace: object.metadata.namespace, name: etcd.name });
  if (state.volumes?.length || !members?.status?.readyReplicas) return state;
  return { ...state, volumes: [etcdClaim(object.spec).metadata.name] };
}
