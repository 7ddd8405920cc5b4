// The record of a key rotation.
import type * as z from 'zod';
import { choice, object, text, textMap, texts } from './fields.ts';
import { timestamp } from './formats.ts';

export const rotationStages = ['TrustBoth', 'Reissue', 'UpdateNodes', 'DropOld'] as const;
export type RotationStage = (typeof rotationStages)[number];

export const rotationKinds = ['ca', 'serviceAccountKey'] as const;
export type RotationKind = (typeof rotationKinds)[number];

export const rotationCondition = 'Rotating';

export const rotation = object('The rotation that is under way.', {
  kind: choice('What is being replaced.', rotationKinds),
  request: text('The value in spec.pki.rotate that it answers.').optional(),
  keys: texts('The Secrets whose keys are replaced.'),
  successors: textMap('A fingerprint of each new key.').optional(),
  stage: choice('How far it has come.', rotationStages),
  rolledOutAt: timestamp('When every pod of the control plane had reached this stage.').optional(),
  proceedAt: timestamp(
    'When the grace period ends. Set once the nodes have reached this stage too.',
  ).optional(),
});
export type Rotation = z.output<typeof rotation>;

export const rotationCheck = object('What a rotation waits for in the hosted cluster.', {
  of: text('The stage that was checked, and when it was rolled out.'),
  waitingFor: text('Absent once nothing is left.').optional(),
});

export function checkID({ stage, rolledOutAt }: Rotation): string {
  return `${stage} ${rolledOutAt}`;
}
