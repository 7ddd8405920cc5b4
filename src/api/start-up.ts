import * as z from 'zod';
import type { KubeObject } from '../kube/resources.ts';
import { list, text } from './fields.ts';
import { timestamp, timestampOf } from './formats.ts';

export const startUp = list(
  'When each step of the first start was done: Published, each component, and Available.',
  z.object({ step: text('The name of the step.'), time: timestamp('When it was first seen done.') }),
);

export type StartUp = z.output<typeof startUp>;

/** Nothing is added once the cluster has been Available. */
export function nextStartUp(recorded: StartUp = [], done: string[], now: Date = new Date()): StartUp {
  if (recorded.some(({ step }) => step === 'Available')) return recorded;
  const added = done.filter((name) => !recorded.some(({ step }) => step === name));
  return [...recorded, ...added.map((step) => ({ step, time: timestampOf(now) }))];
}

export function secondsToReady({
  metadata,
  status,
}: KubeObject & { status?: { startUp?: StartUp } }): number | undefined {
  const time = status?.startUp?.find(({ step }) => step === 'Available')?.time;
  return time ? (Date.parse(time) - Date.parse(metadata.creationTimestamp ?? time)) / 1000 : undefined;
}
