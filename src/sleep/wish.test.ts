import { test, expect } from 'vitest';
import { sleepSettings } from '../api/sleep-settings.ts';
import { nextWish, idleLimitMs } from './wish.ts';

const nights = { sleep: '0 20 * * *', wake: '0 8 * * *', timeZone: 'Europe/Berlin' };

/** Follows a cluster through events, as the controller would. */
function follower(sleep: object) {
  let wish;
  return (time: string, { request = wish?.answered.request, connected = false, spec = sleep } = {}) => {
    const schedulesID = JSON.stringify(spec.schedules ?? []);
    const settings = sleepSettings({ sleep: spec });
    wish = nextWish(wish, { settings, schedulesID, request, connected, now: Date.parse(`2026-${time}:00Z`) });
    return wish;
  };
}

test('a schedule is followed in its own zone, through a change of the clocks', () => {
  const at = follower({ schedules: [nights] });
  const times = ['03-28T12:00', '03-28T18:59', '03-28T19:00', '03-29T05:59', '03-29T06:00', '03-29T18:00'];
  expect(times.map((time) => at(time).asleep)).toEqual([false, false, true, true, false, true]);
});

test('a new schedule stops nothing before its next time', () => {
  const at = follower({ schedules: [nights] });
  expect(['01-01T23:00', '01-01T23:30', '01-02T19:00'].map((time) => at(time).asleep)).toEqual([
    false,
    false,
    true,
  ]);
});

test('after an outage of the operator, the last time that was missed decides', () => {
  const at = follower({ schedules: [nights] });
  at('01-01T12:00');
  expect(at('01-04T02:00')).toMatchObject({ asleep: true, cause: 'Schedule' });
  expect(at('01-09T12:00').asleep).toBe(false);
});

test('a connection wakes it against its schedule or its spec, until the use ends', () => {
  const at = follower({ schedules: [nights] });
  at('01-01T12:00');
  at('01-01T22:00');
  const woken = at('01-01T23:00', { connected: true });
  expect(woken).toMatchObject({ asleep: false, cause: 'Connection', returnsTo: 'Schedule' });
  expect(idleLimitMs(woken, sleepSettings({}))).toBe(15 * 60_000);
  expect(idleLimitMs(at('01-02T07:00'), sleepSettings({}))).toBeUndefined();

  const pinned = follower({ asleep: true, schedules: [nights] });
  pinned('01-01T23:00');
  expect(pinned('01-02T12:00').asleep).toBe(true);
  expect(pinned('01-02T13:00', { connected: true }).returnsTo).toBe('Spec');
});

test('a schedule that has been removed puts nothing back to sleep', () => {
  const at = follower({ schedules: [nights] });
  at('01-01T12:00');
  at('01-01T22:00');
  expect(at('01-01T23:00', { spec: { afterIdle: '2h' }, connected: true })).not.toHaveProperty('returnsTo');
});

test('a command is acted on once, and to remove its annotation asks for nothing', () => {
  const at = follower({});
  expect(at('01-01T10:00', { request: 'sleep 1' })).toMatchObject({ asleep: true, cause: 'Command' });
  expect(at('01-01T10:01', { request: '' }).asleep).toBe(true);
  expect(at('01-01T10:02', { connected: true }).asleep).toBe(false);
  expect(at('01-01T10:03', { request: 'sleep 1' }).asleep).toBe(false);
  expect(at('01-01T10:04', { request: 'sleep 2' }).asleep).toBe(true);
});

test.for([
  [{ afterIdle: '1s' }, 'must be at least 10s'],
  [{ schedules: [{ ...nights, timeZone: 'Mars/Olympus' }] }, 'is not a time zone'],
  [{ schedules: [{ ...nights, wake: '0 0 30 2 *' }] }, 'that ever comes due'],
  [{ schedules: [{ ...nights, sleep: '20:00' }] }, 'is not a cron expression'],
])('%j is reported, and does nothing', ([sleep, message]) => {
  const settings = sleepSettings({ sleep });
  expect(settings).toMatchObject({ afterIdleMs: undefined, windows: [] });
  expect(JSON.stringify(settings.problems)).toContain(message);
});
