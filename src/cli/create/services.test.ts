import { expect, test } from 'vitest';
import { publishedBy } from '../../../test/support/api-objects.ts';
import { servicesFor } from './services.ts';

const balancers = Array(4).fill('LoadBalancer');

test.each([
  [{}, 'NodePort', Array(4).fill('NodePort')],
  [{}, 'LoadBalancer', ['LoadBalancer', 'Route', 'Route', 'LoadBalancer']],
  [{ exposeThroughLoadBalancer: true }, 'NodePort', balancers],
  [
    { externalDnsDomain: 'd.test.' },
    'LoadBalancer',
    ['api', 'konnectivity', 'ignition', 'oauth'].map((each) => `Route ${each}-a.d.test`),
  ],
  [{ endpointAccess: 'PublicAndPrivate' }, 'NodePort', ['LoadBalancer', 'Route', 'Route', 'Route']],
])('%j on a platform that prefers %s', (flags, publishing, ways) => {
  expect(servicesFor({ name: 'a', ...flags }, { publishing }, '192.0.2.1')).toEqual(publishedBy(...ways));
});
