import { expect, test } from 'vitest';
import { verdictsOn } from './report.ts';

const quotaStatus = (alarmed, alarms) => {
  const status = { id: 1n, leader: 1n, revision: 1n, sizeBytes: 100, usedBytes: 1, alarmed };
  const survey = { seats: [{ name: 'etcd-0', status, serving: false }], alarms, quotaBytes: 100 };
  return verdictsOn(survey, ['data-etcd-0'], false).find(({ type }) => type === 'EtcdWithinQuota').status;
};

test('an etcd with an alarm is not said to be within its quota, even if the alarms could not be listed', () => {
  expect(quotaStatus(false, [])).toBe('True');
  expect(quotaStatus(true, [{ member: 1n, type: 'NOSPACE' }])).toBe('False');
  expect(quotaStatus(true, [])).toBe('Unknown');
});
