import fc from 'fast-check';
import { expect, test } from 'vitest';
import { forAll } from '../../test/support/properties.ts';
import { parseQuantity } from './quantity.ts';

test.each([
  [2, 2],
  ['500m', 0.5],
  ['.5', 0.5],
  ['250u', 0.00025],
  ['1k', 1000],
  ['2G', 2e9],
  ['1.5Gi', 1.5 * 2 ** 30],
  ['12e6', 12e6],
  ['1E', 1e18],
  ...['', '-1', '1K', '1GB', '1 Gi', 'Gi', undefined].map((text) => [text, undefined]),
])('%s is %s', (text, value) => {
  expect(parseQuantity(text)).toBe(value);
});

test('a suffix scales any amount', () => {
  const suffixes = fc.constantFrom(
    ['', 1],
    ['k', 1e3],
    ['M', 1e6],
    ['e3', 1e3],
    ['Ki', 1024],
    ['Gi', 2 ** 30],
  );
  return forAll(fc.tuple(fc.nat(1e6), suffixes), ([amount, [suffix, factor]]) => {
    expect(parseQuantity(`${amount}${suffix}`)).toBe(amount * factor);
  });
});

test('any text is an amount of at least 0, or none', () =>
  forAll(
    fc.stringMatching(/^[-+\d.eEKMimn]{0,6}$/),
    (text) => {
      expect(parseQuantity(text) ?? 0).toBeGreaterThanOrEqual(0);
    },
    500,
  ));

test('a million digits before a wrong suffix are no quantity', () => {
  expect(parseQuantity(`${'1'.repeat(1e6)}x`)).toBeUndefined();
});
