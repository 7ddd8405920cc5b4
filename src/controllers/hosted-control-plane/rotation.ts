// Brings the keys' Secrets to the stage that is on record, and says how a rotation stands.
import { isDeepStrictEqual } from 'node:util';
import { no, type Verdict, yes } from '../../api/conditions.ts';
import type { ControlPlaneState } from '../../api/control-plane-state.ts';
import type { HostedControlPlane } from '../../api/hosted-control-plane.ts';
import { hasSuppliedCertificates, rotationRefusal } from '../../api/pki-settings.ts';
import { checkID, rotationCondition } from '../../api/rotation.ts';
import { inputsOf, type Values } from '../../control-plane/inputs.ts';
import { keyFingerprint, type KeyName, keyNames, signers } from '../../control-plane/keys.ts';
import {
  atStage,
  isOtherRoot,
  renewedRoot,
  successorIn,
  suppliedRoot,
} from '../../control-plane/rotation/key-stages.ts';
import { nextRotation, unansweredKinds } from '../../control-plane/rotation/plan.ts';
import { secrets } from '../../kube/resources.ts';
import { encodeData, secretValues } from '../../kube/secret-data.ts';
import type { Caches } from '../caches.ts';
import type { Context } from '../context.ts';
import { secretsIn } from '../lookup.ts';
import { secretOf } from './keys.ts';

function rootsOf(
  caches: Caches,
  { metadata, spec }: HostedControlPlane,
): [live: Values, supplied: Values | undefined] {
  const find = secretsIn(caches, metadata.namespace ?? '');
  return [secretValues(find(signers.root)), suppliedRoot(inputsOf(spec, find) ?? {})];
}

/** Returns the record with the fingerprints that follow. */
export async function stageKeys(
  context: Context,
  object: HostedControlPlane,
  state: ControlPlaneState,
): Promise<ControlPlaneState> {
  const { rotation } = state;
  const [root, supplied] = rootsOf(context.caches, object);
  if (!rotation) {
    if (supplied && !isOtherRoot(root, supplied))
      await change(context, object, signers.root, (live) => renewedRoot(live, supplied));
    return state;
  }
  const [keys, successors] = [{ ...state.keys }, { ...rotation.successors }];
  for (const name of keyNames.filter((each) => rotation.keys.includes(each))) {
    const values = await change(context, object, name, (live) =>
      atStage(name, live, rotation.stage, name === signers.root ? supplied : undefined),
    );
    const fingerprintOf = (each: Values): string => keyFingerprint(name, secretOf(name, each)) ?? '';
    const successor = fingerprintOf(successorIn(values) ?? values);
    // Pods may have been given the new key already, so another cannot take its place.
    if (rotation.stage !== 'TrustBoth' && successor !== successors[name])
      throw new Error(`Secret ${name} has lost the new key of this rotation. Restore it from a newer backup`);
    keys[name] = fingerprintOf(values);
    successors[name] = successor;
  }
  return { ...state, keys, rotation: { ...rotation, successors } };
}

async function change(
  { caches, client, signal }: Context,
  { metadata: { namespace } }: HostedControlPlane,
  name: KeyName,
  next: (live: Values) => Values | Promise<Values>,
): Promise<Values> {
  const secret = caches.secrets.get({ namespace, name });
  if (!secret) throw new Error(`Secret ${namespace}/${name} is gone`);
  const live = secretValues(secret);
  const values = await next(live);
  if (isDeepStrictEqual(values, live)) return live;
  const removed = Object.keys(live).map((field) => [field, null] as const);
  // The version keeps this from replacing a key that the cache has not seen.
  const patch = {
    metadata: { resourceVersion: secret.metadata.resourceVersion },
    data: { ...Object.fromEntries(removed), ...encodeData(values) },
  };
  caches.secrets.observe(await client.patch(secrets, secret.metadata, patch, { signal }));
  return values;
}

export function advanceRotation(
  caches: Caches,
  object: HostedControlPlane,
  state: ControlPlaneState,
  rolledOut: boolean,
): ControlPlaneState {
  const check = object.status?.rotationCheck;
  return nextRotation(object.spec, state, {
    rolledOut,
    followed: state.rotation !== undefined && check?.of === checkID(state.rotation) && !check.waitingFor,
    otherRoot: !hasSuppliedCertificates(object.spec) && isOtherRoot(...rootsOf(caches, object)),
    now: Date.now(),
  });
}

export function rotationVerdict({ spec, status }: HostedControlPlane, state: ControlPlaneState): Verdict {
  const { rotation } = state;
  if (!rotation) {
    const kinds = unansweredKinds(spec, state);
    const refusal = kinds.map((kind) => rotationRefusal(spec, kind)).find(Boolean);
    if (kinds.some((kind) => !rotationRefusal(spec, kind)))
      return yes(rotationCondition, 'Pending', 'Waiting for the change that is under way to end');
    return refusal
      ? no(rotationCondition, 'Refused', `Cannot rotate: ${refusal}.`)
      : no(rotationCondition, 'AsExpected');
  }
  const { kind, stage, rolledOutAt, proceedAt } = rotation;
  const check = status?.rotationCheck?.of === checkID(rotation) ? status.rotationCheck : undefined;
  const waiting = rolledOutAt
    ? (check?.waitingFor ?? (proceedAt ? `clients to follow, until ${proceedAt}` : 'the hosted cluster'))
    : "the control plane's pods";
  return yes(
    rotationCondition,
    stage,
    `Replacing ${kind === 'ca' ? 'the CAs' : 'the service account key'}. Waiting for ${waiting}`,
  );
}
