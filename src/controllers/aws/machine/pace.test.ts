import { expect, test } from 'vitest';
import { Pace } from './pace.ts';

const limits = { maxMs: 3000 };

test('pauses grow up to their limit while the facts stay, and start again when they change', () => {
  const pace = new Pace();
  const pauses = ['a', 'a', 'a', 'a', 'a', 'b'].map((facts) => pace.rest('key', facts, limits));
  expect(pauses).toEqual([1000, 1500, 2250, 3000, 3000, 1000]);
});

test('an event that changes no fact brings no turn, and one that does brings it at once', () => {
  const pace = new Pace();
  pace.rest('key', 'a', limits, 0);
  expect(pace.waitMs('key', 'a', 400)).toBe(600);
  expect(pace.waitMs('key', 'a', 1000)).toBe(0);
  expect(pace.waitMs('key', 'b', 400)).toBe(0);
  expect(pace.waitMs('other', 'a', 400)).toBe(0);
});
