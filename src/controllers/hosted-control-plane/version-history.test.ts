import { expect, test } from 'vitest';
import { resolveRelease } from '../../release/releases.ts';
import { nextVersionStatus } from './version-history.ts';

const at = (hour) => `2026-01-01T0${hour}:00:00Z`;

function historyAfter(...steps) {
  let status;
  for (const [hour, [version, complete]] of steps.entries()) {
    const release = resolveRelease(`kubernetes:${version}`);
    status = nextVersionStatus(status, { release, complete, generation: 1 }, new Date(at(hour)));
  }
  return status.history.map((each) => [each.version, each.state, each.startedTime, each.completionTime]);
}

test('a release is Partial until it has run in full, and a later outage does not undo that', () => {
  expect(historyAfter(['1.33.4', false])).toEqual([['1.33.4', 'Partial', at(0), undefined]]);
  expect(historyAfter(['1.33.4', false], ['1.33.4', true], ['1.33.4', false], ['1.33.4', true])).toEqual([
    ['1.33.4', 'Completed', at(0), at(1)],
  ]);
});

test('a rollout that is overtaken stays Partial, and ends when the next begins', () => {
  expect(historyAfter(['1.33.4', false], ['1.34.3', false], ['1.34.3', true])).toEqual([
    ['1.34.3', 'Completed', at(1), at(2)],
    ['1.33.4', 'Partial', at(0), at(1)],
  ]);
});
