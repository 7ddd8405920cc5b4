import type * as z from 'zod';
import { choice, flag, object, options, text } from './fields.ts';
import { timestamp } from './formats.ts';

export const asleepCondition = 'Asleep';
export const validSleepCondition = 'ValidSleepConfiguration';

export const sleepStatus = object('Whether the cluster is meant to be asleep, and why.', {
  asleep: flag('What is wanted. The condition Asleep says how far that has come.'),
  cause: choice('What last decided it.', ['Spec', 'Command', 'Schedule', 'Idle', 'Connection']).optional(),
  since: timestamp('When it was decided.'),
  returnsTo: choice('What puts it back to sleep once the use that woke it ends.', [
    'Spec',
    'Schedule',
  ]).optional(),
  obstacle: text('What keeps an idle cluster awake.').optional(),
  answered: options('What has been acted on, so that nothing is acted on twice.', {
    asleep: flag('The value of spec.sleep.asleep.'),
    request: text('The value of the annotation sleep-request.'),
    schedules: text('A hash of the schedules.'),
    scheduledUntil: timestamp('The time up to which they were followed.'),
  }),
}).meta({ 'x-kubernetes-map-type': 'atomic' });

export type SleepStatus = z.output<typeof sleepStatus>;

export const runState = object('Present while the control plane is stopped, or is starting after that.', {
  mode: choice('EtcdOnly is for the backup of a sleeping cluster.', ['Stopped', 'EtcdOnly', 'Starting']),
  since: timestamp('When the mode began.'),
  keepsNodes: flag('Whether nodes were left running, whose connections must not wake it.').optional(),
});

export type RunState = z.output<typeof runState>;

/** Whether its API server is meant to be down. */
export function isStopped(state: { run?: RunState | undefined } | undefined): boolean {
  return state?.run !== undefined && state.run.mode !== 'Starting';
}
