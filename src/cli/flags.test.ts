import { expect, test } from 'vitest';
import { parseDuration, parseInteger } from './flags.ts';

test.each([
  ['500ms', 500],
  ['1.5s', 1500],
  ['1h30m', 5_400_000],
  ['0', 2 ** 31 - 1],
  ['9999h', 2 ** 31 - 1],
])('the duration %s is a timer of %d ms', (text, ms) => {
  expect(parseDuration(text).ms).toBe(ms);
});

test.each(['', '10', '-1s', '1d', '1 m'])('%j is not a duration', (text) => {
  expect(() => parseDuration(text)).toThrow('with a unit');
});

test.each(['', 'two', '1.5', '1e3', '0x10', '99999999999'])('%j is not a count', (text) => {
  expect(() => parseInteger(text)).toThrow('whole number');
});
