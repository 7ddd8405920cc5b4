import { expect, test } from 'vitest';
import { publishedBy, sampleCluster } from '../../test/support/api-objects.ts';
import { unappliedClusterSettings } from './unapplied-settings.ts';
import { validateHostedCluster } from './validation.ts';

const problems = (spec) =>
  validateHostedCluster(sampleCluster(spec)).map(({ path, message }) => `${path}: ${message}`);
const hidden = { networking: { endpointAccess: 'Private' } };

test('every mix of the three strategies is accepted once its routes have names', () => {
  const ways = (name) => ['NodePort', 'LoadBalancer', `Route ${name}.example.com`];
  const mixes = ways('a').flatMap((a) =>
    ways('k').flatMap((k) => ways('i').flatMap((i) => ways('o').map((o) => publishedBy(a, k, i, o)))),
  );
  expect(mixes).toHaveLength(81);
  expect(
    mixes.flatMap((services) => [
      ...problems({ services }),
      ...unappliedClusterSettings(sampleCluster({ services })),
    ]),
  ).toEqual([]);
});

test.each([
  [['LoadBalancer', 'Route', 'Route'], {}],
  [['Route', 'Route', 'Route i.example.com'], {}],
  [['LoadBalancer', 'Route', 'Route', 'Route'], hidden],
])('%j needs no more names', (ways, spec) => {
  expect(problems({ services: publishedBy(...ways), ...spec })).toEqual([]);
});

test.each([
  [['None', 'Route', 'Route'], {}, 'services[0].servicePublishingStrategy.type: nodes need APIServer'],
  [['Route', 'Route', 'Route'], {}, 'services[2].servicePublishingStrategy.route.hostname: is required'],
  [
    ['Route a.test', 'LoadBalancer A.test', 'NodePort'],
    {},
    'loadBalancer.hostname: a.test is also the name of APIServer',
  ],
  [['Route 10.0.0.1', 'Route', 'NodePort'], {}, 'must be a DNS name, not an address'],
  [['Route', 'Route', 'Route kubernetes.default.svc'], {}, 'is kept for use inside clusters'],
  [['NodePort', 'Route', 'Route'], hidden, 'cannot publish APIServer by NodePort'],
  [['Route', 'LoadBalancer', 'Route'], hidden, 'LoadBalancer would open it to others'],
  [
    ['Route', 'Route', 'Route i.test'],
    { kubeAPIServerDNSName: 'I.test' },
    'spec.kubeAPIServerDNSName: i.test is the name of Ignition',
  ],
])('%j with %j is refused', (ways, spec, reason) => {
  expect(problems({ services: publishedBy(...ways), ...spec })).toEqual([expect.stringContaining(reason)]);
});

test('what a way of publishing cannot honour is listed', () => {
  const networking = { apiServer: { allowedCIDRBlocks: ['10.0.0.0/8'] } };
  const services = publishedBy('NodePort', 'NodePort', 'NodePort', 'Route');
  expect(unappliedClusterSettings(sampleCluster({ networking, services }))).toEqual([
    'spec.services[3] (it needs route.hostname)',
    'spec.networking.apiServer.allowedCIDRBlocks (a node port does not see who connects)',
  ]);
});
