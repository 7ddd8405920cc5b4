import fc from 'fast-check';
import { expect, test } from 'vitest';
import { damagedText, forAll } from '../../test/support/properties.ts';
import { durationMs } from './duration.ts';

test('a duration is the sum of its parts', () => {
  const units = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 };
  const parts = fc.array(fc.tuple(fc.nat(9999), fc.constantFrom(...Object.keys(units))), { minLength: 1 });
  return forAll(parts, (all) => {
    expect(durationMs(all.flat().join(''))).toBe(
      all.reduce((sum, [amount, unit]) => sum + amount * units[unit], 0),
    );
  });
});

test('a damaged duration is a time of at least 0, or none', () =>
  forAll(damagedText('1h30.5m10µs'), (text) => expect(durationMs(text) ?? 0).toBeGreaterThanOrEqual(0)));
