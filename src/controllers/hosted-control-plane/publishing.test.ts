import { expect, test } from 'vitest';
import { publishedBy, sampleCluster } from '../../../test/support/api-objects.ts';
import { isDisplaced } from './publishing.ts';

const at = (ip) => ({ status: { loadBalancer: { ingress: ip ? [{ ip }] : [] } } });

function displaced(router, routerService) {
  const { spec } = sampleCluster({ services: publishedBy('Route a.test', 'Route k.test', 'Route i.test') });
  const object = {
    metadata: { namespace: 'a', name: 'a' },
    spec,
    status: { state: { router, addresses: { router: '192.0.2.1' } } },
  };
  const get = ({ name }) => {
    const body = name === 'router' ? routerService : {};
    return body && { apiVersion: 'v1', kind: 'Service', metadata: { name }, ...body };
  };
  return isDisplaced({ services: { get }, apiEndpoints: { list: () => [] } }, object);
}

test('a cluster does not wait for its batch if its load balancer is gone or has moved', () => {
  const states = [at('192.0.2.1'), at(undefined), at('192.0.2.2')];
  expect([...states, undefined].map((each) => displaced('Own', each))).toEqual([false, false, true, true]);
  expect(states.map((each) => displaced('Shared', each))).toEqual([false, false, true]);
});
