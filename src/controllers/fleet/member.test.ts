import { expect, test } from 'vitest';
import { admissionPatch } from '../../api/fleet.ts';
import { memberOf } from './member.ts';

/** A control plane that is rolled out under the operator `earlier`, as the operator `next` sees it. */
function isUnfinished(admission) {
  const controlPlane = {
    metadata: { ...(admission && admissionPatch({ time: 0, ...admission }).metadata), generation: 1 },
    spec: { operatorRevision: 'earlier' },
    status: { rolloutPending: false, conditions: [{ type: 'Progressing', observedGeneration: 1 }] },
  };
  return memberOf({ revision: 'next' }, { metadata: { name: 'a' }, spec: {} }, controlPlane).unfinished;
}

test('a cluster that the earlier operator never saw through is for the next one to mend', () => {
  expect(isUnfinished({ operator: 'earlier' })).toBe(true);
  expect(isUnfinished({ operator: 'earlier', outcome: 'skipped' })).toBe(true);
  expect(isUnfinished({ operator: 'earlier', outcome: 'done' })).toBe(false);
  expect(isUnfinished(undefined)).toBe(false);
});
