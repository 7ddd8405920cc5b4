import { expect, test } from 'vitest';
import { diagnose } from './repair.ts';

const minute = 60_000;
const settings = { unreadyMs: 8 * minute, startupMs: 20 * minute, maxUnhealthy: 2 };

function member(name, unreadyForMinutes, { stage = 'Ready', ...fields } = {}) {
  const ready = unreadyForMinutes === undefined;
  const lastTransitionTime = new Date((100 - (unreadyForMinutes ?? 0)) * minute).toISOString();
  const conditions = [{ type: 'Ready', status: ready ? 'True' : 'False', lastTransitionTime }];
  return { name, ready, revision: 'new', machine: { status: { stage, conditions } }, ...fields };
}

function judge(members, situation) {
  const { broken, stalled, ...rest } = diagnose(members, settings, {
    now: 100 * minute,
    revision: 'new',
    availableSince: 0,
    ...situation,
  });
  return { ...rest, broken: broken.map(({ name }) => name), stalled: stalled.map(({ name }) => name) };
}

test('a node that stays unready is broken sooner than one that never joined', () => {
  const members = [
    member('lost', 9),
    member('slow', 9, { stage: 'Launched' }),
    member('absent', 21, { stage: 'Launched' }),
  ];
  expect(judge(members)).toEqual({
    broken: ['lost', 'absent'],
    stalled: [],
    hold: undefined,
    dueAt: 111 * minute,
  });
});

test('nodes that fail one after another hold repair back before the later ones are overdue', () => {
  expect(judge([member('a', 9), member('b', 1), member('c', 0)]).hold).toMatch(/^3 machines/);
  expect(judge([21, 19, 18].map((age) => member('m', age, { stage: 'Launched' }))).hold).toMatch(
    /^3 machines/,
  );
});

test('no time counts while the control plane is down, or a node reboots for an update', () => {
  expect(judge([member('a', 60)], { availableSince: undefined }).broken).toEqual([]);
  expect(judge([member('a', 60)], { availableSince: 99 * minute })).toMatchObject({
    broken: [],
    dueAt: 107 * minute,
  });
  expect(judge([member('a', 60, { updating: true })]).broken).toEqual([]);
});

test('the first machine of a revision is not made again and again, but a later one is repaired', () => {
  const members = [member('old', undefined, { revision: 'old' }), member('new', 21, { stage: 'Launched' })];
  expect(judge(members)).toMatchObject({ broken: [], stalled: ['new'] });
  expect(judge([...members, member('proof')]).broken).toEqual(['new']);
});
