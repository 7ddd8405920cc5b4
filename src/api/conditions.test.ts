import { expect, test } from 'vitest';
import { isTrue, no, stampConditions, yes } from './conditions.ts';

const earlier = new Date('2030-01-01T00:00:00.123Z');
const later = new Date('2030-01-02T00:00:00Z');

test('the transition time moves only when the status does', () => {
  const before = stampConditions([no('Available', 'Waiting'), no('Ready', 'Waiting')], undefined, 1, earlier);
  const after = stampConditions([no('Available', 'Other', 'news'), yes('Ready')], before, 2, later);
  expect(after).toMatchObject([
    { lastTransitionTime: '2030-01-01T00:00:00Z', message: 'news', observedGeneration: 2 },
    { lastTransitionTime: '2030-01-02T00:00:00Z', reason: 'AsExpected' },
  ]);
  expect(isTrue({ status: { conditions: after } }, 'Ready')).toBe(true);
  expect(isTrue(undefined, 'Ready')).toBe(false);
});

test('a long message is cut between characters', () => {
  const [condition] = stampConditions([no('Available', 'Long', '😀'.repeat(50_000))], [], 1);
  expect(condition?.message).toMatch(/^(😀){1,2048}…$/u);
});
