import { expect, test } from 'vitest';
import { covers } from './applier.ts';

test("another's field is no drift, but another key in a selector is", () => {
  const desired = { labels: { app: 'a' }, selector: { app: 'a' }, nodeSelector: {} };
  expect(covers({ labels: { app: 'a', theirs: '1' }, selector: { app: 'a' } }, desired)).toBe(true);
  expect(covers({ ...desired, selector: { app: 'a', theirs: '1' } }, desired)).toBe(false);
  expect(covers({ ...desired, nodeSelector: { theirs: '1' } }, desired)).toBe(false);
});
