// Keeps the keys of a cluster's stored data, and moves a change of key on.
import type { ControlPlaneState } from '../../api/control-plane-state.ts';
import { hasEverEncrypted, plainText } from '../../api/encryption.ts';
import type { HostedControlPlane } from '../../api/hosted-control-plane.ts';
import { labels } from '../../api/names.ts';
import { ownerOf } from '../../control-plane/control-plane.ts';
import {
  type EncryptionKey,
  isKmsName,
  keySecret,
  keySecretName,
  nameOf,
  storedKey,
  wantedKeys,
} from '../../control-plane/encryption/keys.ts';
import { firstState, keysInUse, nextState } from '../../control-plane/encryption/plan.ts';
import { inputsOf } from '../../control-plane/inputs.ts';
import { isOwnedBy, ownedBy } from '../../control-plane/ownership.ts';
import type { KubeObject } from '../../kube/resources.ts';
import type { Caches } from '../caches.ts';
import type { Context } from '../context.ts';
import { findLive } from '../find-live.ts';
import { secretsIn } from '../lookup.ts';

function wantedBy(caches: Caches, { metadata, spec }: HostedControlPlane): EncryptionKey[] | undefined {
  const inputs = inputsOf(spec, secretsIn(caches, metadata.namespace ?? ''));
  return inputs && wantedKeys(spec, inputs);
}

/** A sentence for each key that data may be under, and that neither our Secret nor the spec has. */
export async function findEncryptionLosses(
  context: Context,
  object: HostedControlPlane,
  { encryption }: ControlPlaneState,
): Promise<string[]> {
  const { caches, applier, signal } = context;
  const { namespace } = object.metadata;
  const known = [plainText, ...(wantedBy(caches, object) ?? []).map(nameOf)];
  const losses: string[] = [];
  for (const name of encryption ? keysInUse(encryption).filter((each) => !known.includes(each)) : []) {
    const secret = await findLive(context, caches.secrets, { namespace, name: keySecretName(name) });
    const key = storedKey(() => secret, name);
    // It may have been restored without our marks.
    if (key) await applier.apply(ownedBy(ownerOf(object), keySecret(key)), signal);
    else
      losses.push(
        `Secret ${namespace}/${keySecretName(name)} is gone or damaged. Giving its key as backupKey restores it.`,
      );
  }
  return losses;
}

/** `isNew` if nothing has ever run. */
export async function ensureEncryptionKeys(
  { applier, caches, signal }: Context,
  object: HostedControlPlane,
  state: ControlPlaneState,
  isNew: boolean,
): Promise<ControlPlaneState> {
  const wanted = wantedBy(caches, object);
  if (!wanted) throw new Error('a referenced object has not been copied to the namespace');
  for (const key of wanted) await applier.apply(ownedBy(ownerOf(object), keySecret(key)), signal);
  const [target] = wanted.map(nameOf);
  if (!target) {
    const { encryption, ...plain } = state;
    return hasEverEncrypted(encryption) ? state : plain;
  }
  const holdsData = isNew && (object.spec.etcd.unmanaged ?? state.restore) ? undefined : !isNew;
  const waiting = { rolledOut: false, works: false, rewritten: false };
  return {
    ...state,
    encryption: state.encryption
      ? nextState(state.encryption, target, waiting)
      : firstState(target, holdsData),
  };
}

/** Call it when every API server runs with the keys on record. */
export async function advanceEncryption(
  context: Context,
  object: HostedControlPlane,
  state: ControlPlaneState,
): Promise<ControlPlaneState> {
  const { encryption } = state;
  const wanted = (wantedBy(context.caches, object) ?? []).map(nameOf);
  const [target] = wanted;
  if (!encryption || !target) return state;
  if (encryption.stage === 'Completed') await dropKeysBut(context, object, [encryption.writer, ...wanted]);
  const { workingKeys = [], rewrite } = object.status?.secretEncryption ?? {};
  const next = nextState(encryption, target, {
    rolledOut: true,
    works: !isKmsName(target) || workingKeys.includes(target),
    rewritten: rewrite?.epoch === encryption.epoch && rewrite.complete,
  });
  return { ...state, encryption: next };
}

function dropKeysBut(
  { applier, signal }: Context,
  object: HostedControlPlane,
  kept: string[],
): Promise<void> {
  const owner = ownerOf(object);
  const owns = (live: KubeObject): boolean => {
    const name = live.metadata.labels?.[labels.encryptionKey];
    return name !== undefined && !kept.includes(name) && isOwnedBy(owner, live);
  };
  return applier.prune([], { namespace: owner.namespace, owns }, signal);
}
