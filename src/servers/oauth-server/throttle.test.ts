import { expect, test } from 'vitest';
import { counted } from './throttle.ts';

test('someone who guesses every second gets 20 guesses in the first hour', () => {
  let failures;
  for (let second = 0; second < 3600; second++) {
    try {
      failures = counted(failures, second * 1000);
    } catch (error) {
      if (error.status !== 429) throw error;
    }
  }
  expect(failures.count).toBe(20);
});

test('the wait doubles up to five minutes, and failures are forgotten after fifteen', () => {
  expect(() => counted({ count: 5, last: 0 }, 0)).toThrow('in 10 s');
  expect(() => counted({ count: 6, last: 0 }, 0)).toThrow('in 20 s');
  expect(() => counted({ count: 5000, last: 0 }, 0)).toThrow('in 300 s');
  expect(counted({ count: 50, last: 0 }, 15 * 60_000).count).toBe(1);
});
