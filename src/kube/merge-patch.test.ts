import { expect, test } from 'vitest';
import { mergePatch } from './merge-patch.ts';

test('a patch holds what was added, changed and removed, and whole lists', () => {
  const before = { kept: 1, gone: 1, nested: { kept: 1, gone: 1 }, list: [1, 2] };
  const after = { kept: 1, nested: { kept: 1, added: { a: 1 } }, list: [1] };
  expect(mergePatch(before, after)).toEqual({
    gone: null,
    nested: { gone: null, added: { a: 1 } },
    list: [1],
  });
});

test('the order of keys, and a null for what is absent, need no patch', () => {
  expect(mergePatch({ a: 1, b: { c: null } }, { b: {}, a: 1, d: undefined })).toBeUndefined();
});
