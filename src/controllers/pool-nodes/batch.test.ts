import fc from 'fast-check';
import { expect, test } from 'vitest';
import { nextBatch } from './batch.ts';

const members = fc
  .array(
    fc.record({
      revision: fc.constantFrom('old', 'new', 'kubeadm'),
      ready: fc.boolean(),
      updating: fc.boolean(),
    }),
  )
  .map((all) => all.map((fields, index) => ({ ...fields, name: `n${index}`, leaving: false })));
const down = (all) => all.filter(({ ready, updating }) => !ready || updating).length;

test('an update in place never takes more than maxUnavailable out of service, and reaches every node of ours', () => {
  fc.assert(
    fc.property(members, fc.integer({ min: 1, max: 4 }), (initial, maxUnavailable) => {
      let all = initial;
      for (let round = 0; round <= initial.length; round++) {
        const batch = nextBatch(all, { revision: 'new', maxUnavailable });
        expect(batch.filter(({ revision }) => revision !== 'old')).toEqual([]);
        const begun = all.map((each) => (batch.includes(each) ? { ...each, updating: true } : each));
        expect(down(begun)).toBeLessThanOrEqual(Math.max(down(all), maxUnavailable));
        all = begun.map((each) => ({
          ...each,
          ready: true,
          updating: false,
          ...(each.updating && { revision: 'new' }),
        }));
      }
      expect(all.filter(({ revision }) => revision === 'old')).toEqual([]);
    }),
    { seed: 1 },
  );
});
