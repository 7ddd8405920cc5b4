// What `spec.sleep` asks for. The CRD stores any text as a schedule, so a mistake disables only its own part, and
// does not hold up the rest of the spec.
import { durationMs } from '../kube/duration.ts';
import type { HostedClusterSpec } from './hosted-cluster.ts';
import { readSchedule, type Schedule } from './schedule.ts';
import { type Problem, problemsAt } from './syntax.ts';

type Spec = Pick<HostedClusterSpec, 'sleep' | 'configuration'>;

export interface SleepSettings {
  asleep: boolean;
  afterIdleMs: number | undefined;
  windows: { sleep: Schedule; wake: Schedule }[];
  problems: Problem[];
}

const maxSchedules = 32;
const leastIdleMs = 10_000;

/** Use is read from the audit events, so there must be some for every user. */
function hidesUse({ configuration }: Spec): boolean {
  const { profile, customRules = [] } = configuration?.apiServer?.audit ?? {};
  return (
    profile === 'None' || customRules.some((rule) => rule.profile === 'None' && !isMachineGroup(rule.group))
  );
}

function isMachineGroup(group: string): boolean {
  return /^system:(nodes|unauthenticated|serviceaccounts:kube-system)$/.test(group);
}

function maySleep({ sleep }: Spec): boolean {
  const { asleep, afterIdle = '', schedules = [] } = sleep ?? {};
  return Boolean(asleep || durationMs(afterIdle) || schedules.length > 0);
}

/** Whether anything depends on when the cluster was last used. */
export function measuresUse(spec: Spec): boolean {
  return maySleep(spec) && !hidesUse(spec);
}

export function sleepSettings(spec: Spec): SleepSettings {
  const { asleep = false, afterIdle = '', schedules = [] } = spec.sleep ?? {};
  const idleMs = durationMs(afterIdle) || undefined;
  const isBlind = maySleep(spec) && hidesUse(spec);
  const idleProblem = idleMs && idleMs < leastIdleMs && `must be at least ${leastIdleMs / 1000}s`;
  const problems = [
    ...problemsAt(
      'spec.sleep',
      isBlind &&
        'the audit profile None hides use, so it will not sleep for being idle, nor again after a client has woken it',
    ),
    ...problemsAt('spec.sleep.afterIdle', idleProblem || undefined),
    ...problemsAt(
      'spec.sleep.schedules',
      schedules.length > maxSchedules && `only the first ${maxSchedules} count`,
    ),
  ];
  const windows = schedules.slice(0, maxSchedules).flatMap((each, index) => {
    const [sleep, wake] = [readSchedule(each.sleep, each.timeZone), readSchedule(each.wake, each.timeZone)];
    if (typeof sleep !== 'string' && typeof wake !== 'string') return { sleep, wake };
    const message = [sleep, wake].find((read) => typeof read === 'string');
    problems.push(...problemsAt(`spec.sleep.schedules[${index}]`, message));
    return [];
  });
  return { asleep, afterIdleMs: idleProblem || isBlind ? undefined : idleMs, windows, problems };
}
