// The OpenShift API server, in a cluster whose release has the names and the layout of an OpenShift payload.
import { createServer } from 'node:https';
import { afterAll, expect, test } from 'vitest';
import { configMaps, manifest, pods, secrets } from '../../src/kube/resources.ts';
import { encodeData } from '../../src/kube/secret-data.ts';
import { RegistryPusher } from '../../src/oci/push.ts';
import { createSigner, issueCertificate } from '../../src/pki/certificates.ts';
import { AuditReceiver, receiverKubeconfig } from '../support/audit-receiver.ts';
import { eventually } from '../support/eventually.ts';
import { Hosted, slowMs } from '../support/hosted.ts';
import { interopProgram } from '../support/interop-programs.ts';
import { nodePod } from '../support/node-pod.ts';
import { oc, pushOpenShiftAPI, untilServed } from '../support/openshift-api.ts';
import { pushPayload } from '../support/openshift-payload.ts';
import { sandboxTools } from '../support/registry.ts';
import { imageWith } from '../support/release-images.ts';
import { pushPrograms } from '../support/sandbox-images.ts';
import { publish } from '../support/sandbox-sockets.ts';
import { webService, Workloads } from '../support/sandbox-workloads.ts';
import { scenario } from '../support/scenario.ts';

const cluster = new Hosted('openshift');
const { sandbox } = cluster;
const receiver = new AuditReceiver();
const signer = await createSigner('company-ca');
const metadata = { namespace: 'clusters', name: 'company' };
const cleanUps = [];
afterAll(() => Promise.all(cleanUps.map((each) => each())));

scenario([cluster], async () => {
  const { gateway } = sandbox.addresses.nodes;
  const pair = await issueCertificate(signer, { commonName: 'audit', hosts: [gateway], usages: ['server'] });
  cleanUps.push(await publish(sandbox, createServer(pair, receiver.handle), gateway, 7001));
  await sandbox.apply([
    { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'clusters' } },
    manifest(configMaps, { metadata, data: { 'ca-bundle.crt': signer.cert } }),
    manifest(secrets, {
      metadata,
      data: encodeData({ 'webhook-kubeconfig': receiverKubeconfig({ server: `https://${gateway}:7001` }) }),
    }),
  ]);
  const release = await pushPayload(sandbox, {
    'openshift-apiserver': await pushOpenShiftAPI(sandbox),
    'apiserver-network-proxy': await pushPrograms(sandbox, 'network-proxy', {
      '/usr/bin/proxy-server': interopProgram('proxy-server'),
      '/usr/bin/proxy-agent': interopProgram('proxy-agent'),
    }),
  });
  const spec = {
    auditWebhook: { name: metadata.name },
    additionalTrustBundle: { name: metadata.name },
    labels: { team: 'a' },
    nodeSelector: { 'kubernetes.io/os': 'linux' },
    // Konnectivity's agent then finds its way through the router by ALPN alone.
    services: [
      { service: 'APIServer', servicePublishingStrategy: { type: 'LoadBalancer' } },
      ...['Konnectivity', 'Ignition'].map((service) => ({
        service,
        servicePublishingStrategy: { type: 'Route' },
      })),
    ],
  };
  await cluster.createWith(1, { spec }, `--release-image=${release}`);
  await untilServed(cluster);
});

const json = async (...args) => JSON.parse(await oc(cluster, ...args, '-o=json'));

/** The real registry program, inside the hosted cluster. Returns where the test reaches it. */
async function startRegistry(name, tls?) {
  const { tools } = await sandboxTools();
  const config = {
    version: '0.1',
    storage: { inmemory: {} },
    http: { addr: ':5000', ...(tls && { tls: { certificate: '/tls.crt', key: '/tls.key' } }) },
  };
  const files = {
    '/config.json': JSON.stringify(config),
    ...(tls && { '/tls.crt': tls.cert, '/tls.key': tls.key }),
  };
  const image = await pushPrograms(
    sandbox,
    name,
    { '/registry': tools.executable('docker-registry') },
    Object.fromEntries(Object.entries(files).map(([path, content]) => [path, { content, mode: 0o644 }])),
  );
  const container = {
    name,
    image,
    command: ['/registry', 'serve', '/config.json'],
    readinessProbe: { tcpSocket: { port: 5000 }, periodSeconds: 1 },
  };
  await cluster.start(
    manifest(pods, {
      metadata: { name, labels: { app: name } },
      spec: { terminationGracePeriodSeconds: 0, containers: [container] },
    }),
    webService(name, { type: 'NodePort', ports: [{ port: 5000 }] }),
  );
  const port = await cluster.kubectl(['get', 'service', name, '-o=jsonpath={.spec.ports[0].nodePort}']);
  const node = await cluster.kubectl(['get', 'pod', name, '-o=jsonpath={.status.hostIP}']);
  return { node, port };
}

test('the parts of the payload that we support run, and status lists the rest', async () => {
  await cluster.condition('Degraded', 'False');
  expect((await cluster.object()).status.componentsNotRun).toEqual([
    'cluster-version-operator',
    'console',
    'hypershift',
  ]);
  await cluster.kubectl(['rollout', 'status', '-n=kube-system', 'daemonset/kube-dns']);
});

test('it is placed as the rest of the control plane is', async () => {
  const [pod] = JSON.parse(
    await cluster.controlPlaneKubectl('get', 'pods', '-l=app=openshift-apiserver', '-o=json'),
  ).items;
  expect(pod).toMatchObject({
    metadata: { labels: { team: 'a' } },
    spec: { nodeSelector: { 'kubernetes.io/os': 'linux' }, priorityClassName: 'hypershift-api-critical' },
  });
});

test('projects and image streams work, under RBAC, and its own audit events reach the webhook', async () => {
  await oc(cluster, 'new-project', 'shop', '--skip-config-write');
  await oc(cluster, 'create', 'imagestream', 'app', '-n=shop');
  expect(await cluster.stored('/openshift.io/imagestreams/shop/app')).toContain('ImageStream');
  await expect(oc(cluster, 'get', 'imagestreams', '-n=shop', '--as=ann')).rejects.toThrow('forbidden');
  await oc(cluster, 'policy', 'add-role-to-user', 'view', 'ann', '-n=shop');
  await eventually(async () =>
    expect(await oc(cluster, 'get', 'imagestreams', '-n=shop', '--as=ann', '-o=name')).toContain('/app'),
  );
  // The aggregator does not read the body, so only this server's event has the name.
  expect(await receiver.eventFor('app')).toMatchObject({
    objectRef: { resource: 'imagestreams' },
    user: { username: 'system:admin' },
  });
});

test('oc import-image imports from a registry inside the hosted cluster', async () => {
  const { node, port } = await startRegistry('registry');
  const image = await imageWith({ '/hello': 'world' });
  await eventually(() => new RegistryPusher(`http://${node}:${port}`).push('team/app', '1', image));
  await oc(
    cluster,
    'import-image',
    'imported:1',
    '--from=registry.default.svc:5000/team/app:1',
    '--insecure',
    '--confirm',
  );
  expect((await json('get', 'istag/imported:1')).image.metadata.name).toBe(image.manifest.digest);
  await oc(cluster, 'tag', 'imported:1', 'imported:stable');
  expect((await json('get', 'istag/imported:stable')).image.metadata.name).toBe(image.manifest.digest);
});

test("it trusts the cluster's CAs for a registry with TLS", async () => {
  await startRegistry(
    'secure',
    await issueCertificate(signer, {
      commonName: 'secure',
      hosts: ['secure.default.svc'],
      usages: ['server'],
    }),
  );
  // Only the registry itself can say this.
  await eventually(() =>
    expect(
      oc(cluster, 'import-image', 'absent', '--from=secure.default.svc:5000/absent', '--confirm'),
    ).rejects.toThrow(/not found/i),
  );
});

test('an import cannot reach the management network', async () => {
  const management = new Workloads(sandbox);
  await management.createNamespace();
  cleanUps.push(() => management.deleteNamespace());
  const server = `require('node:net').createServer(() => console.log('connection')).listen(5000, () => console.log('listening'))`;
  await management.start(await nodePod(cluster, 'private', server));
  const spec = { podSelector: {}, policyTypes: ['Egress'], egress: [{}] };
  await sandbox.apply([
    {
      apiVersion: 'networking.k8s.io/v1',
      kind: 'NetworkPolicy',
      metadata: { namespace: cluster.namespace, name: 'anywhere' },
      spec,
    },
  ]);
  const address = await management.field('pod/private', '.status.podIP');
  await expect(
    oc(cluster, 'import-image', 'private', `--from=${address}:5000/x`, '--confirm'),
  ).rejects.toThrow('cannot reach');
  expect(await management.kubectl('logs', 'private')).toBe('listening\n');
});

test('routes are encrypted, and a rotation writes them again', async () => {
  await oc(cluster, 'create', 'route', 'edge', 'front', '--service=web', '--port=80');
  const key = async () =>
    /k8s:enc:aescbc:v1:([^:]+):/.exec(await cluster.stored('/openshift.io/routes/default/front'))[1];
  const before = await key();
  await cluster.hypershift('rotate', 'encryption-key', '--wait');
  expect(await key()).not.toBe(before);
  await eventually(
    async () => expect((await json('get', 'route/front')).spec.host).toMatch(/^front-default\.apps\./),
    slowMs,
  );
});

test('it sleeps and wakes with the rest', async () => {
  await cluster.sleep();
  await cluster.kubectl(['get', 'ns']);
  await untilServed(cluster);
  expect(await oc(cluster, 'get', 'imagestreams', '-n=shop', '-o=name')).toContain('/app');
});

test('a project can be deleted', async () => {
  await oc(cluster, 'delete', 'project', 'shop', '--timeout=120s');
  expect(await cluster.stored('/openshift.io/imagestreams/shop/')).toBe('');
});
