import { expect, test } from 'vitest';
import { sampleCluster } from '../../../test/support/api-objects.ts';
import { findRelease } from '../../release/releases.ts';
import { controlPlaneReport } from './status.ts';

const healthy = { name: 'etcd', available: true, rolledOut: true, message: '' };

function report({ reachable = 'True', initialized = true, ...facts } = {}) {
  const conditions = [
    { type: 'KubeAPIServerReachable', status: reachable, reason: 'R', message: 'no way in' },
  ];
  const { conditions: verdicts, versionStatus } = controlPlaneReport({
    object: { metadata: { generation: 2 }, spec: sampleCluster().spec, status: { initialized, conditions } },
    state: { release: 'kubernetes:1.34.3' },
    components: [healthy],
    unpublished: [],
    verdicts: [],
    advisories: [],
    release: findRelease('kubernetes:1.34.3'),
    losses: [],
    certificates: { type: 'ValidCertificates', status: 'True' },
    applied: true,
    ...facts,
  });
  const held = ['Available', 'Progressing', 'Degraded'].filter((type) =>
    verdicts.some((each) => each.type === type && each.status === 'True'),
  );
  return [...held, versionStatus.history[0].state].join(' ');
}

test.each([
  ['all is well', {}, 'Available Completed'],
  ['a new spec is recorded but not yet applied', { applied: false }, 'Available Progressing Partial'],
  [
    'a component is rolling',
    { components: [{ ...healthy, rolledOut: false }] },
    'Available Progressing Partial',
  ],
  ['the pods are ready but the endpoint fails', { reachable: 'False' }, 'Degraded Partial'],
  [
    'the endpoint has not been tried at first start',
    { reachable: 'Unknown', initialized: false },
    'Progressing Partial',
  ],
  [
    'a key is lost while the pods still serve',
    { losses: ['gone'], applied: false },
    'Available Degraded Partial',
  ],
])('when %s', (_, facts, expected) => {
  expect(report(facts)).toBe(expected);
});
