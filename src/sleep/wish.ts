import { timestampOf } from '../api/formats.ts';
import type { SleepSettings } from '../api/sleep-settings.ts';
import type { SleepStatus } from '../api/sleep.ts';

// Whether a cluster should be asleep. The latest event decides: a change of the spec, a command, a scheduled time, a
// connection, or idleness.

export interface Events {
  settings: SleepSettings;
  /** Changes when the schedules do. */
  schedulesID: string;
  request: string | undefined;
  /** A client has asked for it since the last decision. */
  connected: boolean;
  now: number;
}

/** How long a cluster that a client woke against its spec or schedule stays up unused, without `afterIdle`. */
const defaultReturnMs = 15 * 60_000;

export function decided(
  { answered }: SleepStatus,
  asleep: boolean,
  cause: SleepStatus['cause'],
  now: number,
): SleepStatus {
  return { asleep, cause, since: timestampOf(new Date(now)), answered };
}

export function nextWish(previous: SleepStatus | undefined, events: Events): SleepStatus {
  const { settings, request, connected, now } = events;
  const first = { asleep: false, since: timestampOf(new Date(now)), answered: {} };
  let wish = followSchedules(previous ?? first, events);
  const { answered } = wish;
  if (settings.asleep !== (answered.asleep ?? false)) wish = decided(wish, settings.asleep, 'Spec', now);
  const verb = request?.split(' ')[0];
  if (request !== answered.request && (verb === 'sleep' || verb === 'wake'))
    wish = decided(wish, verb === 'sleep', 'Command', now);
  // One that came before it fell asleep was served.
  if (connected && previous?.asleep && wish.asleep) {
    const isScheduled = wish.cause === 'Schedule' && settings.windows.length > 0;
    const returnsTo = settings.asleep ? 'Spec' : isScheduled ? 'Schedule' : undefined;
    wish = { ...decided(wish, false, 'Connection', now), ...(returnsTo && { returnsTo }) };
  }
  // Removing the annotation, as a GitOps tool may, asks for nothing.
  return { ...wish, answered: { ...answered, asleep: settings.asleep, ...(request && { request }) } };
}

/** New schedules count from now on, so that writing one never stops a cluster at once. */
function followSchedules(wish: SleepStatus, { settings, schedulesID, now }: Events): SleepStatus {
  const caughtUp = { ...wish.answered, schedules: schedulesID, scheduledUntil: timestampOf(new Date(now)) };
  if (wish.answered.schedules !== schedulesID) {
    const { returnsTo, ...unbound } = wish;
    return { ...(returnsTo === 'Schedule' ? unbound : wish), answered: caughtUp };
  }
  const latest = (kind: 'sleep' | 'wake'): number =>
    Math.max(...settings.windows.map((each) => each[kind].upTo(now)));
  const [sleep, wake] = [latest('sleep'), latest('wake')];
  if (Math.max(sleep, wake) <= Date.parse(wish.answered.scheduledUntil ?? '')) return wish;
  const followed = { ...wish, answered: caughtUp };
  return settings.asleep && sleep <= wake ? followed : decided(followed, sleep > wake, 'Schedule', now);
}

export function nextScheduledTime({ windows }: SleepSettings, now: number): number {
  return Math.min(...windows.flatMap(({ sleep, wake }) => [sleep.after(now), wake.after(now)]));
}

/** After how long without use it falls asleep, if ever. */
export function idleLimitMs(
  { asleep, returnsTo }: SleepStatus,
  { afterIdleMs }: SleepSettings,
): number | undefined {
  return asleep ? undefined : (afterIdleMs ?? (returnsTo && defaultReturnMs));
}
