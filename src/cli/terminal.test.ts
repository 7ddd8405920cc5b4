import { expect, test } from 'vitest';
import { columns } from './terminal.ts';

test('each column is as wide as its widest cell, also where rows differ in length', () => {
  expect(columns([['a', 'long', 'x'], ['wide'], ['b', 'c', 'y']], ' ')).toEqual([
    'a    long x',
    'wide',
    'b    c    y',
  ]);
});

test('a table may have more rows than a function can take arguments', () => {
  const rows = Array.from({ length: 150_000 }, (_, index) => [String(index), 'x']);
  expect(columns(rows, ' ')[0]).toBe('0      x');
});
