import { expect, test } from 'vitest';
import { publishedBy, sampleCluster } from '../../test/support/api-objects.ts';
import type { Service } from '../kube/resources.ts';
import { endpointRecords, publishedObjects } from './published-objects.ts';
import { endpointsOf } from './publishing.ts';

const hostname = 'external-dns.alpha.kubernetes.io/hostname';
const allowedCIDRBlocks = ['192.0.2.0/24'];

function onAws(endpointAccess: string, api: string) {
  const { spec } = sampleCluster({
    services: publishedBy(api, 'Route', 'Route'),
    networking: { apiServer: { allowedCIDRBlocks } },
    platform: { type: 'AWS', aws: { region: 'us-east-1', endpointAccess } },
  });
  const publication = { name: 'a', spec, state: { router: 'Own' as const } };
  const balancers = publishedObjects({ ...publication, family: 'IPv4', privateLink: true })
    .map(({ object }) => object as Service)
    .filter((each) => each.spec.type !== 'ClusterIP');
  return { spec, balancers, endpoints: endpointsOf(publication) };
}

test.each(['LoadBalancer', 'Route'])(
  'Private by %s has only an internal load balancer, to which no name leads',
  (type) => {
    const { spec, balancers } = onAws('Private', `${type} api.example.com`);
    expect(balancers.map(({ metadata }) => metadata.name)).toEqual(['private-router']);
    const [{ metadata, spec: balancer }] = balancers;
    expect(metadata.annotations).toMatchObject({
      'service.beta.kubernetes.io/aws-load-balancer-type': 'nlb',
      'service.beta.kubernetes.io/aws-load-balancer-scheme': 'internal',
    });
    expect([metadata.annotations[hostname], balancer.loadBalancerSourceRanges]).toEqual([
      undefined,
      undefined,
    ]);
    expect(endpointRecords(spec, 'vpce.example')).toMatchObject({
      metadata: { annotations: { [hostname]: 'api.example.com' } },
      spec: { externalName: 'vpce.example' },
    });
  },
);

test('PublicAndPrivate shows its name and ranges to users, and gives nodes only private names', () => {
  const { spec, balancers, endpoints } = onAws('PublicAndPrivate', 'Route api.example.com');
  expect(balancers).toMatchObject([
    {
      metadata: { name: 'router', annotations: { [hostname]: 'api.example.com' } },
      spec: { loadBalancerSourceRanges: allowedCIDRBlocks },
    },
    { metadata: { name: 'private-router' } },
  ]);
  expect(endpointRecords(spec, 'vpce.example')).toBeUndefined();
  expect(endpoints).toMatchObject({
    APIServer: { host: 'api.example.com' },
    forNodes: { host: 'api.a.hypershift.local', port: 443 },
    Ignition: { host: 'ignition-server.apps.a.hypershift.local' },
    Konnectivity: { host: 'konnectivity-server.apps.a.hypershift.local' },
  });
});
