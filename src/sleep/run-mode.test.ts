import { test, expect } from 'vitest';
import { nextRun, startingMs } from './run-mode.ts';

const facts = { mayStop: true, etcdHeld: false, available: false, hasNodes: undefined, now: 0 };

test('a backup starts only etcd, and what was known of the nodes is kept', () => {
  const stopped = nextRun(undefined, { ...facts, hasNodes: false });
  expect(stopped).toMatchObject({ mode: 'Stopped', keepsNodes: false });
  expect(nextRun(stopped, { ...facts, etcdHeld: true })).toMatchObject({
    mode: 'EtcdOnly',
    keepsNodes: false,
  });
});

test('a start ends when it is Available, or when it has taken too long to be called one', () => {
  const awake = { ...facts, mayStop: false };
  const starting = nextRun(nextRun(undefined, facts), { ...awake, available: true });
  expect(starting.mode).toBe('Starting');
  expect(nextRun(starting, { ...awake, now: startingMs - 1 })).toEqual(starting);
  expect(nextRun(starting, { ...awake, available: true })).toBeUndefined();
  expect(nextRun(starting, { ...awake, now: startingMs })).toBeUndefined();
});
