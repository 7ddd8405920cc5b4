import fc from 'fast-check';
import { expect, test } from 'vitest';
import { samplePool } from '../../../test/support/api-objects.ts';
import { rolloutBounds } from '../../api/pool-management.ts';
import { planMachines } from './plan.ts';

const machine = (name, fields) => ({
  name,
  outdated: false,
  ready: false,
  joined: true,
  leaving: false,
  surplus: false,
  createdAt: '',
  ...fields,
});
const machines = fc
  .array(
    fc.record({ outdated: fc.boolean(), ready: fc.boolean(), leaving: fc.boolean(), surplus: fc.boolean() }),
    {
      maxLength: 20,
    },
  )
  .map((all) => all.map((fields, index) => machine(`m${index}`, fields)));
const amount = fc.oneof(
  fc.nat(5),
  fc.nat(120).map((percent) => `${percent}%`),
);
const paces = fc.record({ maxSurge: amount, maxUnavailable: amount });
const boundsFor = (rollingUpdate, wanted) =>
  rolloutBounds(
    samplePool({ management: { upgradeType: 'Replace', replace: { rollingUpdate } } }).spec,
    wanted,
  );
const serving = (all) => all.filter(({ ready, leaving }) => ready && !leaving).length;
const costing = (all) => all.filter(({ leaving, outdated }) => !leaving || outdated).length;
const check = (...property) => fc.assert(fc.property(...property), { seed: 1, numRuns: 500 });

let made = 0;
/** Carries out only the first `steps` writes of a plan, as an operator that is killed would. */
function afterPlan(all, wanted, bounds, steps = Infinity) {
  const { create, remove } = planMachines(wanted, all, bounds);
  const removed = remove.slice(0, steps);
  const added = Array.from({ length: Math.min(create, steps - removed.length) }, () =>
    machine(`new${made++}`, { joined: false }),
  );
  return [...all.map((each) => (removed.includes(each) ? { ...each, leaving: true } : each)), ...added];
}

const afterTime = (all, boots = true) =>
  all
    .filter(({ leaving }) => !leaving)
    .map((each) => (boots && !each.outdated ? { ...each, ready: true, joined: true } : each));

const events = fc.array(
  fc.record({
    kind: fc.constantFrom('plan', 'plan', 'boots', 'ends', 'fails', 'revision'),
    index: fc.nat(30),
  }),
  { maxLength: 60, size: 'max' },
);

test('whatever happens between its steps, no step exceeds the bounds, and the rollout then converges', () => {
  check(fc.nat(12), paces, machines, events, (wanted, pace, initial, happenings) => {
    const bounds = boundsFor(pace, wanted);
    let all = initial.map((each) => ({ ...each, surplus: false }));
    const plan = (steps) => {
      const next = afterPlan(all, wanted, bounds, steps);
      expect(serving(next)).toBeGreaterThanOrEqual(Math.min(serving(all), wanted - bounds.maxUnavailable));
      expect(costing(next)).toBeLessThanOrEqual(Math.max(costing(all), wanted + bounds.maxSurge));
      all = next;
    };
    for (const { kind, index } of happenings) {
      const chosen = all[index % all.length];
      const change = (fields) => all.map((each) => (each === chosen ? { ...each, ...fields } : each));
      if (kind === 'plan') plan(1 + (index % 4));
      if (kind === 'boots') all = change({ ready: true, joined: true });
      if (kind === 'fails') all = change({ ready: false });
      if (kind === 'ends') all = all.filter((each) => each !== chosen || !each.leaving);
      if (kind === 'revision') all = all.map((each) => ({ ...each, outdated: true }));
    }
    for (let round = 0; round < 2 * wanted + 3; round++) {
      plan();
      all = afterTime(all);
    }
    expect(all.map(({ outdated, ready }) => ready && !outdated)).toEqual(Array(wanted).fill(true));
    expect(planMachines(wanted, all, bounds)).toEqual({ create: 0, remove: [] });
  });
});

test('a revision that never becomes Ready costs at most maxUnavailable machines, and undoing it restores the rest', () => {
  check(fc.integer({ min: 1, max: 12 }), paces, (wanted, pace) => {
    const bounds = boundsFor(pace, wanted);
    let all = Array.from({ length: wanted }, (_, index) =>
      machine(`m${index}`, { outdated: true, ready: true }),
    );
    for (let round = 0; round < 30; round++) all = afterTime(afterPlan(all, wanted, bounds), false);
    const kept = all.filter(({ ready }) => ready);
    expect(kept).toHaveLength(Math.max(wanted - bounds.maxUnavailable, 0));

    all = all.map((each) => ({ ...each, outdated: !each.outdated }));
    for (let round = 0; round < 30; round++) all = afterTime(afterPlan(all, wanted, bounds));
    expect(all).toHaveLength(wanted);
    expect(all).toEqual(expect.arrayContaining(kept.map((each) => ({ ...each, outdated: false }))));
  });
});

test('old machines that all turn unready together are not all removed', () => {
  const all = ['a', 'b', 'c'].map((name) => machine(name, { outdated: true }));
  expect(planMachines(3, all, { maxSurge: 1, maxUnavailable: 0 })).toEqual({ create: 1, remove: [] });
});

test("without bounds the number is put right at once, by the autoscaler's choice and then the unready", () => {
  check(fc.nat(30), machines, (wanted, all) => {
    const { create, remove } = planMachines(wanted, all);
    const kept = all.filter((each) => !each.leaving && !remove.includes(each));
    expect(kept.length + create).toBe(wanted);
    const worth = ({ surplus, ready }) => 2 * Number(!surplus) + Number(ready);
    expect(Math.max(...remove.map(worth))).toBeLessThanOrEqual(Math.min(...kept.map(worth)));
    expect(planMachines(wanted, all.toReversed())).toEqual({ create, remove });
  });
});

test('a mistyped replica count orders only a bounded number of machines until some join', () => {
  const starting = Array.from({ length: 100 }, (_, index) => machine(`m${index}`, { joined: false }));
  expect([[], starting].map((all) => planMachines(1e9, all).create)).toEqual([100, 0]);
});
