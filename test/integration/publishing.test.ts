// What the operator makes of load balancers, Routes and names. The test plays the cloud and OpenShift's router.
import { X509Certificate } from 'node:crypto';
import { expect, test } from 'vitest';
import { hostedClusters } from '../../src/api/hosted-cluster.ts';
import { routes } from '../../src/control-plane/published-objects.ts';
import { parseInlineKubeconfig } from '../../src/kube/kubeconfig.ts';
import { configMaps, crds, deployments, namespaces, secrets, services } from '../../src/kube/resources.ts';
import { secretValue } from '../../src/kube/secret-data.ts';
import { nodePortService, publishedBy } from '../support/api-objects.ts';
import { BareManagement } from '../support/bare-management.ts';
import { eventually } from '../support/eventually.ts';

const management = new BareManagement();
const hostname = 'external-dns.alpha.kubernetes.io/hostname';
const shared = 'hypershift-sharedingress';
const named = (name) =>
  publishedBy(...['api', 'konnectivity', 'ignition', 'oauth'].map((each) => `Route ${each}-${name}.test`));

async function assign(namespace, name, ...ingress) {
  const { metadata } = await management.get(services, namespace, name);
  await management.client.patch(
    services,
    metadata,
    { status: { loadBalancer: { ingress } } },
    { subresource: 'status' },
  );
}

async function balancersOf(name) {
  const all = await management.client.list(services, { namespace: `clusters-${name}` });
  return all.filter(({ spec }) => ['LoadBalancer', 'NodePort'].includes(spec.type));
}

/** Status, the kubeconfig and the certificate all have it. */
function expectPublishedAt(name, host, port) {
  return eventually(async () => {
    const { status } = await management.get(hostedClusters, 'clusters', name);
    expect(status.controlPlaneEndpoint).toEqual({ host, port });
    const kubeconfig = secretValue(
      await management.get(secrets, 'clusters', `${name}-admin-kubeconfig`),
      'kubeconfig',
    );
    expect(parseInlineKubeconfig(kubeconfig).server).toBe(`https://${host}:${port}`);
    const serving = secretValue(
      await management.get(secrets, `clusters-${name}`, 'kas-server-crt'),
      'tls.crt',
    );
    expect(new X509Certificate(serving).subjectAltName).toContain(`:${host},`);
    return status;
  });
}

const tableIn = async (namespace) =>
  (await management.get(configMaps, namespace, 'router-table')).data['table.map'];

test('a cluster waits for its load balancers, takes a host name or an address, and follows a change', async () => {
  await management.createCluster('lb', {
    services: publishedBy('LoadBalancer', 'LoadBalancer', 'LoadBalancer ignition.lb.test'),
  });
  await management.condition('lb', 'Available', 'False', 'Service kube-apiserver has no load balancer yet');
  await assign('clusters-lb', 'kube-apiserver', { hostname: 'a1.elb.test' });
  for (const name of ['konnectivity-server', 'ignition-server'])
    await assign('clusters-lb', name, { ip: '192.0.2.8' });
  expect((await expectPublishedAt('lb', 'a1.elb.test', 6443)).ignitionEndpoint).toBe('ignition.lb.test');
  await management.condition('lb', 'InfrastructureReady', 'True');

  await assign('clusters-lb', 'kube-apiserver');
  await management.condition('lb', 'InfrastructureReady', 'False', 'has no load balancer yet');
  await expectPublishedAt('lb', 'a1.elb.test', 6443);
  await assign('clusters-lb', 'kube-apiserver', { ip: '192.0.2.9' });
  await expectPublishedAt('lb', '192.0.2.9', 6443);
  await assign('clusters-lb', 'kube-apiserver', { ip: '192.0.2.1' }, { ip: '192.0.2.9' });
  await assign('clusters-lb', 'konnectivity-server', { ip: '192.0.2.7' });
  await eventually(async () => {
    const { addresses } = (await expectPublishedAt('lb', '192.0.2.9', 6443)).state;
    expect(addresses['konnectivity-server']).toBe('192.0.2.7');
  });
});

test("with Route there is one load balancer with one port, made before all else, and a name is one cluster's", async () => {
  await management.createCluster('one', { services: named('one') });
  const status = await expectPublishedAt('one', 'api-one.test', 443);
  expect(status.oauthCallbackURLTemplate).toBe(
    'https://oauth-one.test/oauth2callback/[identity-provider-name]',
  );
  const [router, ...others] = await balancersOf('one');
  expect([router.spec.ports.map(({ port }) => port), others]).toEqual([[443], []]);
  expect(router.metadata.annotations[hostname]).toBe(
    'api-one.test,konnectivity-one.test,ignition-one.test,oauth-one.test',
  );
  const key = await management.get(secrets, 'clusters-one', 'root-ca');
  expect(Number(router.metadata.resourceVersion)).toBeLessThan(Number(key.metadata.resourceVersion));

  await management.createCluster('thief', { kubeAPIServerDNSName: 'Ignition-one.test' });
  await management.condition(
    'thief',
    'ValidConfiguration',
    'False',
    'ignition-one.test belongs to HostedCluster one',
  );
});

test('allowed ranges reach the load balancer, and go when the last setting of their object is removed', async () => {
  for (const ranges of [['192.0.2.0/24'], undefined]) {
    const patch = { spec: { networking: { apiServer: { allowedCIDRBlocks: ranges ?? null } } } };
    await management.client.patch(hostedClusters, { namespace: 'clusters', name: 'one' }, patch);
    await eventually(async () =>
      expect((await balancersOf('one'))[0].spec.loadBalancerSourceRanges).toEqual(ranges),
    );
  }
});

test('a private cluster has only an internal load balancer, under the private names', async () => {
  const spec = {
    services: publishedBy('LoadBalancer', 'Route', 'Route'),
    networking: { endpointAccess: 'Private' },
  };
  await management.createCluster('inner', spec);
  const status = await expectPublishedAt('inner', 'api.inner.hypershift.local', 443);
  expect(status.ignitionEndpoint).toBe('ignition-server.apps.inner.hypershift.local');
  expect((await balancersOf('inner')).map(({ metadata }) => metadata.annotations)).toMatchObject([
    {
      'service.beta.kubernetes.io/aws-load-balancer-internal': 'true',
      [hostname]: 'api.inner.hypershift.local,*.apps.inner.hypershift.local',
    },
  ]);
  expect(await tableIn('clusters-inner')).not.toContain('public/');
});

test('an OAuth entry that cannot be published holds nothing else up', async () => {
  const ports = publishedBy('NodePort', 'NodePort', 'NodePort');
  await management.startedCluster('login', { services: [...ports, named('login')[3]] });
  await management.condition('login', 'InfrastructureReady', 'True');

  const { port } = (await management.get(hostedClusters, 'clusters', 'login')).status.controlPlaneEndpoint;
  await management.createCluster('clash', {
    services: [...ports, nodePortService('OAuthServer', { address: '192.0.2.1', port })],
  });
  await management.condition('clash', 'ReconciliationSucceeded', 'False', 'already allocated');
  await management.get(deployments, 'clusters-clash', 'ignition-server');
  await management.client.delete(hostedClusters, { namespace: 'clusters', name: 'clash' });
});

test("where OpenShift's Route API exists, it carries the routes of a cluster with no router of its own", async () => {
  const schema = { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } };
  await management.client.create(crds, {
    apiVersion: crds.apiVersion,
    kind: crds.kind,
    metadata: { name: 'routes.route.openshift.io' },
    spec: {
      group: 'route.openshift.io',
      scope: 'Namespaced',
      names: { kind: 'Route', plural: 'routes' },
      versions: [{ name: 'v1', served: true, storage: true, schema }],
    },
  });
  await eventually(() => management.client.request({ path: '/apis/route.openshift.io/v1' }));
  await management.restartOperator();
  await management.createCluster('ocp', {
    services: publishedBy('NodePort', 'Route', 'Route ignition.ocp.test'),
  });
  await management.condition(
    'ocp',
    'InfrastructureReady',
    'False',
    'Route konnectivity-server has not been admitted',
  );
  for (const name of ['konnectivity-server', 'ignition-server']) {
    const { metadata, spec } = await management.get(routes, 'clusters-ocp', name);
    expect(spec).toMatchObject({ to: { name }, tls: { termination: 'passthrough' } });
    const ingress = [
      { host: spec.host ?? `${name}.apps.test`, conditions: [{ type: 'Admitted', status: 'True' }] },
    ];
    await management.client.patch(routes, metadata, { status: { ingress } });
  }
  await management.condition('ocp', 'InfrastructureReady', 'True');
  const tunnel = secretValue(await management.get(secrets, 'clusters-ocp', 'konnectivity-server'), 'tls.crt');
  expect(new X509Certificate(tunnel).checkHost('konnectivity-server.apps.test')).toBeDefined();
  expect((await balancersOf('ocp')).map(({ metadata }) => metadata.name)).toEqual(['kube-apiserver']);
});

test('the shared router takes new clusters, an old one when its own load balancer is deleted, and stays while it is used', async () => {
  await management.restartOperator(undefined, { sharedRouter: true });
  await management.createCluster('two', { services: named('two') });
  await management.createCluster('bare', { services: publishedBy('Route', 'Route', 'NodePort') });
  await management.condition(
    'bare',
    'ValidConfiguration',
    'False',
    'the shared router finds APIServer by its name',
  );
  await assign(shared, 'router', { hostname: 'fleet.elb.test' });
  expect(
    (await management.get(services, 'clusters-two', 'shared-router')).metadata.annotations,
  ).toMatchObject({
    [hostname]: expect.stringContaining('api-two.test'),
    'external-dns.alpha.kubernetes.io/target': 'fleet.elb.test',
  });
  await management.condition('two', 'InfrastructureReady', 'False', 'has no ready pod');
  expect(await balancersOf('two')).toEqual([]);
  await eventually(async () => expect(await tableIn(shared)).toContain('public/api-two.test'));
  expect(await tableIn(shared)).not.toContain('api-one.test');

  await management.client.delete(services, { namespace: 'clusters-one', name: 'router' });
  await eventually(async () => expect(await tableIn(shared)).toContain('public/api-one.test'));
  expect(await balancersOf('one')).toEqual([]);

  await management.restartOperator();
  await management.client.delete(hostedClusters, { namespace: 'clusters', name: 'one' });
  await eventually(async () => expect(await tableIn(shared)).not.toContain('api-one.test'));
  await management.get(deployments, shared, 'router');
  for (const name of ['bare', 'two'])
    await management.client.delete(hostedClusters, { namespace: 'clusters', name });
  await eventually(async () => {
    const namespace = await management.client.get(namespaces, { name: shared });
    expect(namespace?.status.phase).not.toBe('Active');
  });
});
