// A cluster's keys: made once or supplied, recorded, and replaced only by a rotation.
import type { ControlPlaneState } from '../../api/control-plane-state.ts';
import type { HostedControlPlane } from '../../api/hosted-control-plane.ts';
import { hasSuppliedCertificates } from '../../api/pki-settings.ts';
import { ownerOf } from '../../control-plane/control-plane.ts';
import { inputsOf, type Values } from '../../control-plane/inputs.ts';
import {
  generateKey,
  keyFingerprint,
  type KeyName,
  keyNames,
  keyNamesOf,
  serviceAccountKey,
  signers,
} from '../../control-plane/keys.ts';
import { isOwnedBy, ownedBy } from '../../control-plane/ownership.ts';
import { suppliedRoot } from '../../control-plane/rotation/key-stages.ts';
import { suppliedKeys } from '../../control-plane/supplied-keys.ts';
import { manifest, secrets, type Secret } from '../../kube/resources.ts';
import { encodeData, secretValues } from '../../kube/secret-data.ts';
import type { Context } from '../context.ts';
import { findLive } from '../find-live.ts';
import { secretsIn } from '../lookup.ts';
import { onceItIsPublished } from './published-keys.ts';

/** A sentence for each recorded key that is no longer there. */
export async function findKeyLosses(
  context: Context,
  object: HostedControlPlane,
  state: ControlPlaneState,
): Promise<string[]> {
  const owner = ownerOf(object);
  const { namespace } = owner;
  const find = secretsIn(context.caches, namespace);
  const supplied = suppliedKeys(inputsOf(object.spec, find) ?? {}, find);
  const losses: string[] = [];
  if (hasSuppliedCertificates(object.spec)) return losses;
  for (const name of keyNames.filter((each) => state.keys?.[each])) {
    // The spec's key is put back in its Secret. Only the one for tokens may differ from the record.
    const values = supplied[name];
    if (values) {
      if (name !== serviceAccountKey && keyFingerprint(name, secretOf(name, values)) !== state.keys?.[name])
        losses.push(`The key that the spec gives for ${name} is not this cluster's.`);
      continue;
    }
    const secret = await findLive(context, context.caches.secrets, { namespace, name });
    const fingerprint = secret && keyFingerprint(name, secret);
    const what = `Secret ${namespace}/${name}`;
    if (!secret) losses.push(`${what} is gone.`);
    else if (!fingerprint) losses.push(`${what} is damaged.`);
    else if (fingerprint !== state.keys?.[name] && fingerprint !== state.rotation?.successors?.[name])
      losses.push(`${what} holds another key than this cluster's.`);
  }
  return losses;
}

export function secretOf(name: KeyName, values: Values): Secret {
  return manifest(secrets, { metadata: { name }, data: encodeData(values) });
}

/** Makes the keys that have never been made, and returns every key's fingerprint. Call it only when nothing is lost. */
export async function ensureKeys(
  { applier, client, caches, signal }: Context,
  object: HostedControlPlane,
  state: ControlPlaneState,
): Promise<Record<string, string>> {
  const owner = ownerOf(object);
  const find = secretsIn(caches, owner.namespace);
  const inputs = inputsOf(object.spec, find);
  // One of them may be a key, and one that is made in its place would stay.
  if (!inputs) throw new Error('a referenced object has not been copied to the namespace');
  const supplied = suppliedKeys(inputs, find);
  const fingerprints = { ...state.keys };
  for (const name of keyNamesOf(object.spec)) {
    const marked = ownedBy(owner, manifest(secrets, { metadata: { name } }));
    const { metadata } = marked;
    let secret = caches.secrets.get(metadata);
    const values = state.rotation?.keys.includes(name) ? undefined : supplied[name];
    if (values) {
      const next =
        name === serviceAccountKey
          ? onceItIsPublished(object.status?.publishedKeyIDs, values, secretValues(secret))
          : values;
      secret = await applier.apply(ownedBy(owner, secretOf(name, next)), signal);
      delete fingerprints[name];
    } else if (!secret && fingerprints[name]) {
      // It has been restored without our marks, and its fingerprint shows that it is ours.
      secret = caches.secrets.observe(await client.patch(secrets, metadata, { metadata }, { signal }));
    }
    // A create, never an apply: it fails rather than replace a key that the cache has not seen yet.
    if (!secret) {
      const first = (name === signers.root ? suppliedRoot(inputs) : undefined) ?? (await generateKey(name));
      secret = caches.secrets.observe(
        await client.create(secrets, { ...marked, data: encodeData(first) }, { signal }),
      );
    }

    const fingerprint = fingerprints[name] ?? (isOwnedBy(owner, secret) && keyFingerprint(name, secret));
    if (!fingerprint)
      throw new Error(
        `Secret ${owner.namespace}/${name} is damaged or not this cluster's. It is unused, so delete it.`,
      );
    fingerprints[name] = fingerprint;
  }
  return fingerprints;
}
