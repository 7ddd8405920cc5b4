import { expect, test } from 'vitest';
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
