import { expect, test } from 'vitest';
import type { Service } from '../../../kube/resources.ts';
import { judge } from './connect.ts';
import { Pending } from './link.ts';
import { loadBalancerName } from './load-balancer.ts';
import { chooseSubnets } from './subnets.ts';

const nameAt = (...ingress: object[]) =>
  loadBalancerName({
    metadata: { name: 'private-router' },
    status: { loadBalancer: { ingress } },
  } as Service);

test.each([
  ['a1b2c3-0123456789abcdef.elb.us-east-1.amazonaws.com', 'a1b2c3'],
  [
    'k8s-clusters-privater-1a2b3c-0123456789abcdef.elb.cn-north-1.amazonaws.com.cn',
    'k8s-clusters-privater-1a2b3c',
  ],
])('%s is the load balancer %s', (hostname, name) => {
  expect(nameAt({ hostname })).toBe(name);
});

test("a load balancer that is not AWS's is called that, and none is no error", () => {
  expect(() => nameAt({ ip: '192.0.2.1' })).toThrow('192.0.2.1, which is no network load balancer of AWS');
  expect(nameAt()).toBeUndefined();
});

test('the endpoint gets one subnet in each offered zone, and keeps one that it is in', () => {
  const candidates = ['a2', 'a1', 'b1', 'b2', 'c1'].map((id) => ({
    SubnetId: id,
    AvailabilityZoneId: id[0],
  }));
  expect(chooseSubnets(candidates, ['b', 'a', 'a', 'd'], [])).toEqual(['a1', 'b1']);
  expect(chooseSubnets(candidates, ['a', 'b'], ['a3', 'b2', 'c1'])).toEqual(['a1', 'b2']);
});

const working = { dnsNames: ['api.a.hypershift.local'] };
test.each([
  ['all is made', { made: working, refusals: [] }, undefined, 'True True'],
  ['the service is awaited', { made: {} }, new Pending('soon'), 'False False'],
  ['the endpoint fails', { made: {}, refusals: [] }, new Error('denied'), 'True False'],
  ['a working endpoint gains a subnet', { made: working, refusals: [] }, new Pending('soon'), 'True True'],
  ['AWS cannot be asked about a working one', { made: working }, new Error('throttled'), 'Unknown Unknown'],
  ['an additional principal is refused', { made: working, refusals: ['no'] }, undefined, 'False True'],
])('when %s, the conditions say so', (_, work, failure, statuses) => {
  expect(
    judge(work, failure)
      .map(({ status }) => status)
      .join(' '),
  ).toBe(statuses);
});
