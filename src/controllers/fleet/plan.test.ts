import fc from 'fast-check';
import { expect, test } from 'vitest';
import { forAll } from '../../../test/support/properties.ts';
import { isSettled, planRollout } from './plan.ts';

const pace = { paused: false, batchSize: 2, timeoutMs: 100 };
const waiting = (key, more = {}) => ({
  key,
  taken: false,
  admission: undefined,
  blocked: false,
  unfinished: false,
  healthy: true,
  ...more,
});
const admitted = (key, admission = {}, more = {}) =>
  waiting(key, { taken: true, admission: { operator: 'new', time: 0, ...admission }, ...more });
const standings = (members, now = 0, more = {}) =>
  Object.fromEntries(planRollout(members, { ...pace, ...more }, now).standings);

test('a batch that is overdue stops the rollout, until it is skipped', () => {
  const slow = (admission) => [admitted('a', admission, { unfinished: true }), waiting('b')];
  expect(standings(slow(), 99)).toEqual({ a: 'rolling', b: 'waiting' });
  expect(standings(slow(), 100)).toEqual({ a: 'failed', b: 'stopped' });
  expect(standings(slow({ outcome: 'skipped' }), 100)).toEqual({ a: 'skipped', b: 'rolling' });
});

test('a cluster that fails after its batch stops the rollout, but is not blamed on one that has ended', () => {
  const relapsed = admitted('a', { outcome: 'done' }, { healthy: false });
  expect(standings([relapsed, waiting('b')])).toEqual({ a: 'failed', b: 'stopped' });
  expect(standings([relapsed])).toEqual({ a: 'current' });
});

test("a cluster's own change, after its batch or outside any, holds up no other", () => {
  const changing = [
    admitted('a', { outcome: 'done' }, { unfinished: true }),
    waiting('b', { taken: true, healthy: false }),
  ];
  expect(standings([...changing, waiting('c')], 1000)).toEqual({ a: 'current', b: 'current', c: 'rolling' });
});

test('what the operator before left broken goes first; what is paused or unwell is passed over', () => {
  const members = [
    waiting('a'),
    waiting('b', { blocked: true }),
    waiting('c', { healthy: false }),
    waiting('z', { healthy: false, unfinished: true }),
  ];
  expect(standings(members, 0, { batchSize: 1 })).toEqual({
    a: 'waiting',
    b: 'unfit',
    c: 'unfit',
    z: 'rolling',
  });
});

test('in any fleet, no more than a batch is ever rolling, none starts after a failure or in a pause, and a sound one finishes', () => {
  const cluster = fc.record({ steps: fc.integer({ min: 0, max: 3 }), breaks: fc.nat(9).map((n) => n === 0) });
  fc.assert(
    fc.property(
      fc.array(cluster, { maxLength: 12 }),
      fc.integer({ min: 1, max: 4 }),
      fc.array(fc.boolean(), { maxLength: 20 }),
      (fleet, batchSize, pauses) => {
        const members = fleet.map((each, index) => waiting(`c${index}`, each));
        let plan;
        for (let now = 0; now < 100; now++) {
          const paused = pauses[now] ?? false;
          plan = planRollout(members, { paused, batchSize, timeoutMs: 10 }, now);
          if (paused || members.some(({ healthy }) => !healthy)) expect(plan.admit).toEqual([]);
          for (const member of members) {
            if (plan.done.includes(member.key)) member.admission.outcome = 'done';
            if (plan.admit.includes(member.key)) member.admission = { operator: 'new', time: now };
            else if (member.admission)
              Object.assign(member, { taken: true, unfinished: member.steps-- > 0, healthy: !member.breaks });
          }
          expect(
            members.filter(({ admission }) => admission && !admission.outcome).length,
          ).toBeLessThanOrEqual(batchSize);
        }
        const ends = new Set(plan.standings.values());
        expect(ends.has('failed')).toBe(fleet.some(({ breaks }) => breaks));
        if (!ends.has('failed')) expect(members.every(({ taken }) => taken)).toBe(true);
      },
    ),
    { seed: 1, numRuns: 100 },
  );
});

test('settled clusters need no step and are current, whatever their health', () => {
  const member = fc.record({
    key: fc.uuid(),
    taken: fc.boolean(),
    admission: fc.constantFrom(
      undefined,
      ...[undefined, 'done', 'skipped'].map((outcome) => ({ time: 0, outcome })),
    ),
    blocked: fc.boolean(),
    unfinished: fc.boolean(),
    healthy: fc.boolean(),
  });
  return forAll(fc.array(member.filter(isSettled), { minLength: 1 }), (members) => {
    const plan = planRollout(members, pace, 1000);
    expect([plan.admit, plan.done, new Set(plan.standings.values())]).toEqual([[], [], new Set(['current'])]);
  });
});
