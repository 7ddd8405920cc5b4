import fc from 'fast-check';
import { expect, test } from 'vitest';
import { samplePool } from '../../../test/support/api-objects.ts';
import { isTrue } from '../../api/conditions.ts';
import { isLive, planScaling, wantedReplicas } from './scaling.ts';

const machines = fc
  .array(
    fc.record({
      ready: fc.boolean(),
      deleting: fc.boolean(),
      revision: fc.constantFrom('old', 'new'),
      day: fc.integer({ min: 1, max: 9 }),
    }),
    { maxLength: 30 },
  )
  .map((all) =>
    all.map(({ ready, deleting, revision, day }, index) => ({
      metadata: {
        name: `m${index}`,
        creationTimestamp: `2026-01-0${day}T00:00:00Z`,
        ...(deleting && { deletionTimestamp: 'now' }),
      },
      spec: { revision },
      status: { nodeName: `m${index}`, conditions: [{ type: 'Ready', status: ready ? 'True' : 'False' }] },
    })),
  );

const serves = (machine) => isTrue(machine, 'Ready');

function forAllPools(check) {
  fc.assert(fc.property(fc.nat(40), machines, check), { seed: 1 });
}

test('a plan leaves exactly the wanted number of machines, and never both adds and removes', () => {
  forAllPools((wanted, current) => {
    const { create, remove } = planScaling(wanted, current, 'new', serves);
    expect(current.filter(isLive).length + create - remove.length).toBe(wanted);
    expect(create * remove.length).toBe(0);
    expect(remove.every(isLive)).toBe(true);
  });
});

test('a ready machine is never removed while an unready one stays', () => {
  forAllPools((wanted, current) => {
    const { remove } = planScaling(wanted, current, 'new', serves);
    const kept = current.filter((machine) => isLive(machine) && !remove.includes(machine));
    const wrong = remove.some((each) => isTrue(each, 'Ready')) && kept.some((each) => !isTrue(each, 'Ready'));
    expect(wrong).toBe(false);
  });
});

test('the order of the cache does not change which machines go', () => {
  forAllPools((wanted, current) => {
    expect(planScaling(wanted, current.toReversed(), 'new', serves)).toEqual(
      planScaling(wanted, current, 'new', serves),
    );
  });
});

test('a mistyped replica count orders only a bounded number of machines until some join', () => {
  const starting = Array.from({ length: 100 }, (_, index) => ({ metadata: { name: `m${index}` }, spec: {} }));
  expect(planScaling(1e9, [], 'new', serves).create).toBe(100);
  expect(planScaling(1e9, starting, 'new', serves).create).toBe(0);
});

test('a pool that turns to autoscaling keeps its size within the bounds', () => {
  const { spec } = samplePool({ autoScaling: { min: 2, max: 5 } });
  expect([0, 3, 9].map((current) => wantedReplicas(spec, current))).toEqual([2, 3, 5]);
});
