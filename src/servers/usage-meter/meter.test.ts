import { test, expect } from 'vitest';
import { Meter } from './meter.ts';

function idleAfter(...events: object[]): number {
  let now = 0;
  const meter = new Meter(() => now);
  now = 1000;
  for (const event of events) meter.note(event);
  now = 1500;
  return meter.idleMs;
}

const by = (username: string, more = {}) => ({ stage: 'ResponseComplete', user: { username }, ...more });
const ofPod = {
  user: {
    username: 'system:serviceaccount:shop:web',
    extra: { 'authentication.kubernetes.io/pod-name': ['web'] },
  },
};

test.for([
  by('system:kube-controller-manager'),
  by('system:node:worker-1'),
  by('system:anonymous'),
  by('system:serviceaccount:kube-system:job-controller'),
  by('system:admin', { userAgent: 'hypershift' }),
  ofPod,
])('%j is no use', (event) => expect(idleAfter(event)).toBe(1500));

test.for([
  by('alice'),
  by('system:admin', { userAgent: 'kubectl/v1.34' }),
  by('system:serviceaccount:ci:deployer'),
])('%j is use', (event) => expect(idleAfter(event)).toBe(500));

test('a watch or an exec is use for as long as it is open', () => {
  const started = by('alice', { auditID: '1', stage: 'ResponseStarted' });
  expect(idleAfter(started)).toBe(0);
  expect(idleAfter(started, by('alice', { auditID: '1' }))).toBe(500);
});
