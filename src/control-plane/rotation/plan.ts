// When a rotation begins, and when it moves on.
import type { ControlPlaneState } from '../../api/control-plane-state.ts';
import { timestampOf } from '../../api/formats.ts';
import type { HostedControlPlaneSpec } from '../../api/hosted-control-plane.ts';
import { gracePeriodMs, rotationRefusal } from '../../api/pki-settings.ts';
import { type RotationKind, rotationKinds, type RotationStage, rotationStages } from '../../api/rotation.ts';
import { contentHash } from '../../kube/content-hash.ts';
import { keyNamesOf, serviceAccountKey, signers } from '../keys.ts';

export interface Progress {
  /** Every pod of the control plane runs what the record says. */
  rolledOut: boolean;
  /** The hosted cluster has followed the stage that is on record as rolled out. */
  followed: boolean;
  /** The spec asks for another root CA than the one in use. */
  otherRoot: boolean;
  now: number;
}

/** After these, clients need time: to learn the new trust, and to take up their new credentials. */
const gracious: RotationStage[] = ['TrustBoth', 'UpdateNodes'];

export function unansweredKinds(
  { pki }: HostedControlPlaneSpec,
  { rotated }: ControlPlaneState,
): RotationKind[] {
  return rotationKinds.filter((kind) => pki?.rotate?.[kind] && pki.rotate[kind] !== rotated?.[kind]);
}

/** The keys of a new cluster answer whatever its manifest asked of an earlier one's. */
export function answeredAtBirth(spec: HostedControlPlaneSpec): Pick<ControlPlaneState, 'rotated'> {
  const answers = unansweredKinds(spec, {}).map((kind) => [kind, spec.pki?.rotate?.[kind] ?? ''] as const);
  return answers.length > 0 ? { rotated: Object.fromEntries(answers) } : {};
}

/** At most one step, so that each is on record before it is acted on. */
export function nextRotation(
  spec: HostedControlPlaneSpec,
  state: ControlPlaneState,
  progress: Progress,
): ControlPlaneState {
  const { rotation, ...rest } = state;
  const { rolledOut, followed, now } = progress;
  if (!rolledOut) return state;
  if (!rotation) return begin(spec, state, progress);
  const { rolledOutAt, proceedAt, ...fixed } = rotation;
  if (!rolledOutAt) return { ...rest, rotation: { ...rotation, rolledOutAt: timestampOf(new Date(now)) } };
  if (!followed) return state;
  const waitMs = gracious.includes(rotation.stage) ? gracePeriodMs(spec) : 0;
  // A grace period that is shortened takes effect at once.
  if (waitMs > 0 && (!proceedAt || Date.parse(proceedAt) > now + waitMs))
    return { ...rest, rotation: { ...rotation, proceedAt: timestampOf(new Date(now + waitMs)) } };
  if (waitMs > 0 && Date.parse(proceedAt ?? '') > now) return state;
  const stage = rotationStages[rotationStages.indexOf(rotation.stage) + 1];
  if (!stage)
    return rotation.request
      ? { ...rest, rotated: { ...rest.rotated, [rotation.kind]: rotation.request } }
      : rest;
  const renews =
    stage === 'UpdateNodes' &&
    rotation.keys.some((key) => key === signers.cluster || key === serviceAccountKey);
  return {
    ...rest,
    ...(renews && { nodeRenewal: contentHash([rotation.successors], 8) }),
    rotation: { ...fixed, stage },
  };
}

function begin(
  spec: HostedControlPlaneSpec,
  state: ControlPlaneState,
  { otherRoot }: Progress,
): ControlPlaneState {
  if (state.encryption && state.encryption.stage !== 'Completed') return state;
  const kind = unansweredKinds(spec, state).find((each) => !rotationRefusal(spec, each));
  const stage = 'TrustBoth';
  if (!kind) return otherRoot ? { ...state, rotation: { kind: 'ca', keys: [signers.root], stage } } : state;
  const keepsRoot = Boolean(spec.pki?.rootCA?.name) && !otherRoot;
  const keys = keyNamesOf(spec).filter(
    (name) =>
      (name === serviceAccountKey) === (kind === 'serviceAccountKey') &&
      !(keepsRoot && name === signers.root),
  );
  return { ...state, rotation: { kind, request: spec.pki?.rotate?.[kind], keys, stage } };
}
