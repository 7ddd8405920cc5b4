import { expect, test } from 'vitest';
import { publishedBy, sampleCluster } from '../../test/support/api-objects.ts';
import { sampleControlPlane } from '../../test/support/control-plane.ts';
import { createSigner, issueCertificate } from '../pki/certificates.ts';
import {
  namedCertificateFlags,
  namedCertificateReferences,
  untilValidityChanges,
} from './named-certificates.ts';

const day = 24 * 60 * 60 * 1000;
const signer = await createSigner('company');
async function secretFor(hosts, issuedAt = Date.now()) {
  const { cert, key } = await issueCertificate(
    signer,
    { commonName: 'x', hosts, usages: ['server'] },
    new Date(issuedAt),
  );
  return { 'tls.crt': cert, 'tls.key': key };
}
const configured = (names) => ({
  configuration: {
    apiServer: { servingCerts: { namedCertificates: [{ names, servingCertificate: { name: 'own' } }] } },
  },
});
const services = publishedBy('Route api.example.com', 'Route', 'NodePort');
const problem = (names, values, spec = {}) =>
  namedCertificateReferences(sampleCluster({ services, ...configured(names), ...spec }))[0].problem(values);

const wildcard = await secretFor(['*.example.com']);

test.each([
  [['k8s.example.com'], wildcard, undefined],
  [[], await secretFor(['k8s.example.com', '192.0.2.7']), undefined],
  [[], wildcard, 'would be served for api.example.com'],
  [['API.example.com'], wildcard, 'would be served for api.example.com'],
  [[], await secretFor(['kubernetes.default.svc']), 'would be served for kubernetes.default.svc'],
  [
    [],
    await secretFor(['*.clusters-example.svc']),
    'would be served for kube-apiserver.clusters-example.svc',
  ],
  [['172.31.0.1'], wildcard, 'not a DNS name'],
  [['a.example.com,kubernetes'], wildcard, 'not a DNS name'],
  [['a.b.example.com'], wildcard, 'is not for a.b.example.com'],
  [[], { ...wildcard, 'tls.key': signer.key }, 'has a key that is not that of'],
  [[], { ...wildcard, 'tls.crt': 'x' }, 'has no certificate'],
  [[], await secretFor(['a.test'], Date.now() - 400 * day), 'expired at'],
  [[], await secretFor(['a.test'], Date.now() + day), 'is not valid until'],
])('case %#: the names %j', (names, values, reason) => {
  expect(problem(names, values)).toEqual(reason && expect.stringContaining(reason));
});

test("a cluster whose nodes use the private name may have the user's certificate on its public one", () => {
  const spec = {
    services: publishedBy('Route api.example.com', 'Route', 'Route'),
    networking: { endpointAccess: 'PublicAndPrivate' },
  };
  expect(problem([], wildcard, spec)).toBeUndefined();
});

test('a name that a load balancer reports later is still left to the own certificate', async () => {
  const inputs = {
    'named-certificate-0': { secret: 'own', values: await secretFor(['*.elb.test', 'k8s.test']) },
  };
  const spec = { services: publishedBy('LoadBalancer', 'NodePort', 'NodePort'), ...configured([]) };
  const controlPlane = sampleControlPlane(
    spec,
    { addresses: { 'kube-apiserver': 'a.elb.test' } },
    { inputs },
  );
  expect(namedCertificateFlags(controlPlane).flags).toEqual([expect.stringMatching(/tls.key:k8s.test$/)]);
});

test('a cluster is looked at again when its certificate expires', async () => {
  const values = await secretFor(['a.test'], Date.now() - 364 * day);
  expect(untilValidityChanges(configured([]), () => values) / day).toBeCloseTo(1, 2);
  expect(untilValidityChanges({}, () => values)).toBe(Infinity);
});
