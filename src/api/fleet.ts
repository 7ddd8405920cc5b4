// What the operator and the CLI both know of a fleet rollout.
import * as z from 'zod';
import { parseJson } from '../kube/json.ts';
import type { KubeObject } from '../kube/resources.ts';
import { annotations } from './names.ts';

/** A ConfigMap in the operator's namespace. While its key `paused` is "true", no batch starts. */
export const rolloutSwitch = 'fleet-rollout';

/** The HostedCluster condition that says where a cluster stands in the rollout. */
export const upToDate = 'OperatorUpToDate';

export const standings = {
  current: 'AsExpected',
  rolling: 'RollingOut',
  failed: 'RolloutFailed',
  skipped: 'RolloutSkipped',
  waiting: 'WaitingForBatch',
  paused: 'RolloutPaused',
  stopped: 'RolloutStopped',
  unfit: 'NotEligible',
} as const;

export type Standing = keyof typeof standings;

const admission = z.object({
  operator: z.string(),
  time: z.number(),
  outcome: z.enum(['done', 'skipped']).optional(),
});

/** A control plane's place in a batch. It is kept on the HostedControlPlane, so a rollout outlasts a restart. */
export type Admission = z.output<typeof admission>;

export function admissionOf({ metadata }: KubeObject): Admission | undefined {
  const text = metadata.annotations?.[annotations.rollout];
  return text ? admission.safeParse(parseJson(text)).data : undefined;
}

export function admissionPatch(value: Admission): object {
  return { metadata: { annotations: { [annotations.rollout]: JSON.stringify(value) } } };
}
