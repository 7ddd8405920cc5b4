// Keys and etcd volumes: made once, recorded, and never made again.
import type { ControlPlaneState } from '../../api/control-plane-state.ts';
import type { HostedControlPlane } from '../../api/hosted-control-plane.ts';
import { annotations, labels, managedBy } from '../../api/names.ts';
import { etcd, etcdClaim } from '../../control-plane/components/etcd.ts';
import { ownerOf } from '../../control-plane/control-plane.ts';
import { generateKey, keyFingerprint, keyNames } from '../../control-plane/keys.ts';
import { isOwnedBy, ownedBy } from '../../control-plane/ownership.ts';
import type { Informer } from '../../kube/informer.ts';
import { manifest, secrets, type KubeObject, type ObjectRef } from '../../kube/resources.ts';
import { encodeData } from '../../kube/secret-data.ts';
import type { Caches } from '../caches.ts';
import type { Context } from '../context.ts';

/** The cache holds only what has our label, so it alone cannot show that something is gone. */
async function find<T extends KubeObject>(
  { client, signal }: Context,
  cache: Informer<T>,
  ref: ObjectRef,
): Promise<T | undefined> {
  return cache.get(ref) ?? (await client.get(cache.resource, ref, { signal }));
}

/** A sentence for each recorded key or volume that is no longer there. */
export async function findLosses(
  context: Context,
  object: HostedControlPlane,
  state: ControlPlaneState,
): Promise<string[]> {
  const owner = ownerOf(object);
  const { namespace } = owner;
  const losses: string[] = [];
  for (const name of keyNames.filter((each) => state.keys?.[each])) {
    const secret = await find(context, context.caches.secrets, { namespace, name });
    const fingerprint = secret && keyFingerprint(name, secret);
    const what = `Secret ${namespace}/${name}`;
    if (!secret) losses.push(`${what} is gone.`);
    else if (!fingerprint) losses.push(`${what} is damaged.`);
    else if (fingerprint !== state.keys?.[name])
      losses.push(`${what} holds another key than this cluster's.`);
  }
  for (const name of state.volumes ?? []) {
    const claim = await find(context, context.caches.claims, { namespace, name });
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

/** Makes the keys that have never been made, and returns every key's fingerprint. Call it only when nothing is lost. */
export async function ensureKeys(
  { client, caches, signal }: Context,
  object: HostedControlPlane,
  state: ControlPlaneState,
): Promise<Record<string, string>> {
  const owner = ownerOf(object);
  const fingerprints = { ...state.keys };
  for (const name of keyNames) {
    const marked = ownedBy(owner, manifest(secrets, { metadata: { name } }));
    const { metadata } = marked;
    let secret = caches.secrets.get(metadata);
    if (!secret && fingerprints[name]) {
      // It has been restored without our marks, and its fingerprint shows that it is ours.
      secret = caches.secrets.observe(await client.patch(secrets, metadata, { metadata }, { signal }));
    }
    // A create, never an apply: it fails rather than replace a key that the cache has not seen yet.
    secret ??= caches.secrets.observe(
      await client.create(secrets, { ...marked, data: encodeData(await generateKey(name)) }, { signal }),
    );

    const fingerprint = fingerprints[name] ?? (isOwnedBy(owner, secret) && keyFingerprint(name, secret));
    if (!fingerprint)
      throw new Error(
        `Secret ${owner.namespace}/${name} is damaged or not this cluster's. It is unused, so delete it.`,
      );
    fingerprints[name] = fingerprint;
  }
  return fingerprints;
}

export async function ensureClaim(
  context: Context,
  object: HostedControlPlane,
  state: ControlPlaneState,
): Promise<void> {
  const { client, caches, signal } = context;
  const claim = ownedBy(ownerOf(object), etcdClaim(object.spec));
  if (state.volumes?.length || (await find(context, caches.claims, claim.metadata))) return;
  caches.claims.observe(await client.create(caches.claims.resource, claim, { signal }));
}

/** A volume goes on record once etcd has run on it, which is before the API server first starts. */
export function recordVolume(
  caches: Caches,
  object: HostedControlPlane,
  state: ControlPlaneState,
): ControlPlaneState {
  const members = caches.statefulSets.get({ namespace: object.metadata.namespace, name: etcd.name });
  if (state.volumes?.length || !members?.status?.readyReplicas) return state;
  return { ...state, volumes: [etcdClaim(object.spec).metadata.name] };
}
