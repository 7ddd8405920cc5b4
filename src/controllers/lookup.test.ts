import { expect, test } from 'vitest';
import { sampleCluster } from '../../test/support/api-objects.ts';
import { labels } from '../api/names.ts';
import { mayPrecede } from './lookup.ts';

const made = (uid, second, shard?) =>
  sampleCluster(
    {},
    { uid, creationTimestamp: `2026-01-01T00:00:0${second}Z`, labels: shard && { [labels.shard]: shard } },
  );

test('of two clusters that one operator has, exactly one has the first claim', () => {
  const [a, b] = [made('a', 1), made('b', 1)];
  expect([mayPrecede(a, b), mayPrecede(b, a)]).toEqual([true, false]);
});

test('across shards, each gives way to the other if they were made in the same second', () => {
  const [a, b, later] = [made('a', 1), made('b', 1, 'blue'), made('0', 2, 'blue')];
  expect([mayPrecede(a, b), mayPrecede(b, a)]).toEqual([true, true]);
  expect([mayPrecede(a, later), mayPrecede(later, a)]).toEqual([true, false]);
});
