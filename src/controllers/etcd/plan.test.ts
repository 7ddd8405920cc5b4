import { expect, test } from 'vitest';
import { nextStep } from './plan.ts';

const MiB = 2 ** 20;
const fragmented = { status: { sizeBytes: 200 * MiB, usedBytes: 100 * MiB } };
const outdated = { pod: { outdated: true } };
const down = { serving: false, status: undefined, pod: { ready: false } };

/** Sound members, of which the first leads, with these changes. */
function surveyOf(changes, fields = {}) {
  const seats = changes.map((change, index) => {
    const id = BigInt(index + 1);
    const answers = !('status' in change) || change.status;
    return {
      name: `etcd-${index}`,
      serving: true,
      claim: { state: 'ours' },
      member: { id, started: true, learner: false },
      ...change,
      pod: { address: '10.0.0.1', ready: true, deleting: false, outdated: false, ...change.pod },
      status: answers && { id, leader: 1n, sizeBytes: MiB, usedBytes: MiB, ...change.status },
    };
  });
  const members = seats.map(({ member }) => member);
  return { seats, members, alarms: [], quotaBytes: 2048 * MiB, invited: false, ...fields };
}

const blank = { ...down, pod: { ready: false, exit: 'emptyVolume' } };
const nearlyFull = { status: { sizeBytes: 1900 * MiB, usedBytes: 1500 * MiB } };

test.each([
  ['a sound etcd is left alone', [{}, {}, {}], undefined],
  ['a follower is defragmented before the leader', [fragmented, fragmented, fragmented], 'defragment etcd-1'],
  ['the leader makes way before it is defragmented', [fragmented, {}, {}], 'handOver etcd-0'],
  ['none is defragmented while another is down', [{}, fragmented, down], undefined],
  [
    'a little free space is not worth it',
    [{}, {}, { status: { sizeBytes: 200 * MiB, usedBytes: 120 * MiB } }],
    undefined,
  ],
  ['nor is a small database', [{}, {}, { status: { sizeBytes: 50 * MiB, usedBytes: MiB } }], undefined],
  ['a lone member is not stalled for it', [fragmented], undefined],
  ['unless it is nearly full', [nearlyFull], 'defragment etcd-0'],
  ['a follower restarts before the leader', [outdated, outdated, outdated], 'evict etcd-1'],
  ['none restarts while another is down', [outdated, outdated, down], undefined],
  ['one member with an empty volume is removed', [{}, {}, blank], 'remove etcd-2'],
  ['but not while another is down', [{}, down, blank], undefined],
])('%s', (_, changes, expected) => {
  const step = nextStep(surveyOf(changes));
  expect(step && `${step.action} ${step.seat.name}`).toBe(expected);
});

test('nothing is defragmented under a CORRUPT alarm', () => {
  expect(nextStep(surveyOf([{}, fragmented, {}], { alarms: [{ type: 'CORRUPT' }] }))).toBeUndefined();
});
