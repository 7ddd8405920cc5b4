import fc from 'fast-check';
import { expect, test } from 'vitest';
import { forAll, nestedLists } from '../../test/support/properties.ts';
import { nestingProblem, parseJson } from './json.ts';

const levelsOf = (value) =>
  typeof value === 'object' && value !== null ? 1 + Math.max(0, ...Object.values(value).map(levelsOf)) : 0;

test('levels are counted exactly, whatever brackets, quotes and backslashes the strings hold', () => {
  const stringUnit = fc.constantFrom(...'[]{}"\\a'.split(''));
  return forAll(
    fc.tuple(fc.jsonValue({ stringUnit, depthSize: 'large' }), fc.nat(4)),
    ([value, limit]) => {
      expect(nestingProblem(JSON.stringify(value), limit) !== undefined).toBe(levelsOf(value) > limit);
    },
    300,
  );
});

test('256 levels are read, and no more', () => {
  expect(parseJson(nestedLists(256))).toBeDefined();
  for (const levels of [257, 1_000_000]) {
    expect(parseJson(nestedLists(levels))).toBeUndefined();
    expect(nestingProblem(nestedLists(levels))).toBe('is nested more than 256 levels deep');
  }
});
