import { test, expect } from 'vitest';
import { parseBackupName, backupName, surplus } from './names.ts';

const named = (day: number, trigger = 'scheduled', id = 'aaaaaaaa') =>
  parseBackupName(backupName({ spec: { clusterID: `${id}-1` } }, `2026-01-0${day}T00:00:00Z`, trigger));

test('a name says when, by whom and of which cluster', () => {
  expect(named(2)).toEqual({
    name: '20260102T000000Z-scheduled-aaaaaaaa.backup',
    time: '2026-01-02T00:00:00Z',
    trigger: 'scheduled',
    cluster: 'aaaaaaaa',
  });
  expect(parseBackupName('notes.txt')).toBeUndefined();
});

test("retention takes the oldest, and spares manual backups and an earlier cluster's", () => {
  const all = [named(1, 'manual'), named(1, 'scheduled', 'bbbbbbbb'), named(2), named(3), named(4)];
  expect(surplus(all, named(4).name, 2)).toEqual([named(2)]);
  expect(surplus(all, named(4).name, 3)).toEqual([]);
});

test('the one just written stays, even if the clock has gone back', () => {
  expect(surplus([named(1), named(5)], named(1).name, 1)).toEqual([named(5)]);
});
