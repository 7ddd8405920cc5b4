import { expect, test } from 'vitest';
import { samplePool } from '../../../test/support/api-objects.ts';
import { sampleControlPlane } from '../../../test/support/control-plane.ts';
import { yes } from '../../api/conditions.ts';
import { membersOf } from './members.ts';
import { poolReport } from './status.ts';

const node = (name, ready, kubeletVersion = 'v1.34.3', pool = 'example') => ({
  metadata: { name, labels: { 'hypershift.openshift.io/nodePool': pool } },
  status: { conditions: [{ type: 'Ready', status: ready ? 'True' : 'False' }], nodeInfo: { kubeletVersion } },
});

function report(nodes, status) {
  const pool = { ...samplePool({ replicas: 2 }), status };
  const { conditions, ...rest } = poolReport({
    pool,
    lastVersion: '1.34.3',
    wanted: 2,
    checks: [],
    management: yes('UpdateManagementEnabled'),
    diagnosis: { stalled: [] },
    machines: [],
    backEnd: { report: () => [] },
    members: nodes && membersOf(pool, sampleControlPlane(), [], nodes),
  });
  return {
    ...rest,
    ...Object.fromEntries(conditions.map((each) => [each.type, `${each.status} ${each.message}`.trim()])),
  };
}

test('a pool without Machines counts the Ready nodes that have its label', () => {
  expect(report([node('a', true), node('b', false), node('c', true, 'v1.34.3', 'other')])).toMatchObject({
    replicas: 1,
    version: undefined,
    Ready: expect.stringMatching(/^False 1 of 2 nodes are Ready/),
  });
  expect(report([node('a', true), node('b', true)])).toMatchObject({
    replicas: 2,
    version: '1.34.3',
    Ready: 'True',
  });
});

test('it does not claim a version that its nodes do not run', () => {
  expect(
    report([node('a', true, 'v1.33.4'), node('b', true)], { version: '1.33.4', revision: 'eab937d3' }),
  ).toMatchObject({
    version: '1.33.4',
    UpdatingVersion: expect.stringMatching(/^True 1 of 2 nodes are updated. Boot new hosts/),
  });
});

test('while the nodes cannot be listed it keeps the last count, and is not Ready', () => {
  expect(report(undefined, { replicas: 2 })).toMatchObject({
    replicas: 2,
    Ready: 'False Waiting for the control plane',
    AllNodesHealthy: expect.stringMatching(/^Unknown/),
  });
});
