// One cluster that has every setting from the start, and whose machines have no way to it but through its proxy.
import { createServer as createHttpServer, get } from 'node:http';
import { createServer, get as getHttps } from 'node:https';
import { text } from 'node:stream/consumers';
import { connect } from 'node:tls';
import { afterAll, expect, inject, test } from 'vitest';
import { cidrContains } from '../../src/api/addresses.ts';
import { nodePools } from '../../src/api/node-pool.ts';
import { loadConnection } from '../../src/kube/kubeconfig.ts';
import { configMaps, manifest, secrets } from '../../src/kube/resources.ts';
import { encodeData } from '../../src/kube/secret-data.ts';
import { createSigner, issueCertificate } from '../../src/pki/certificates.ts';
import { registryPort } from '../../src/sandbox/network/address-plan.ts';
import { AuditReceiver, receiverKubeconfig } from '../support/audit-receiver.ts';
import { untilCondition } from '../support/conditions.ts';
import { eventually } from '../support/eventually.ts';
import { Hosted, slowMs } from '../support/hosted.ts';
import { proxyLogin, serveProxy } from '../support/http-proxy.ts';
import { nodePod } from '../support/node-pod.ts';
import { dialFrom, publish } from '../support/sandbox-sockets.ts';
import { scenario } from '../support/scenario.ts';
import { accepts } from '../support/tls-probe.ts';

const cluster = new Hosted('configured');
const { sandbox } = cluster;
const receiver = new AuditReceiver();
const ports = { receiver: 7001, proxy: 7002, registry: 7003 };
const registryName = 'registry.example.test';
const gate = 'ImageVolume';
const metadata = { name: 'configured-settings', namespace: 'clusters' };
const cleanUps: (() => unknown)[] = [];
let proxied: Set<string>;

function webhookSecret(path: string): object {
  const server = `https://${sandbox.addresses.nodes.gateway}:${ports.receiver}${path}`;
  const data = encodeData({ 'webhook-kubeconfig': receiverKubeconfig({ server }, { token: 'sesame' }) });
  return manifest(secrets, { metadata, data });
}

/** A receiver, a proxy, and a registry that only the proxy knows. Returns the CA of their certificates. */
async function startServers(): Promise<string> {
  const { nodes, machines, router, subnet } = sandbox.addresses;
  const signer = await createSigner('company-ca');
  const hosts = [nodes.gateway, registryName];
  const pair = await issueCertificate(signer, { commonName: 'company', hosts, usages: ['server'] });
  const registry = createServer(pair, ({ method, url, headers }, response) => {
    const path = url.replace('/private/', '/library/');
    get({ host: router, port: registryPort, method, path, headers }, (reply) =>
      reply.pipe(response.writeHead(reply.statusCode, reply.headers)),
    ).on('error', () => response.destroy());
  });
  const proxy = createHttpServer();
  proxied = serveProxy(proxy, (host, port) => {
    if (host === registryName) return { host: machines.gateway, port: ports.registry };
    return cidrContains(subnet, host) ? { host, port } : undefined;
  });
  cleanUps.push(
    await publish(sandbox, createServer(pair, receiver.handle), nodes.gateway, ports.receiver),
    await publish(sandbox, registry, machines.gateway, ports.registry),
    await publish(sandbox, proxy, machines.gateway, ports.proxy),
  );
  return signer.cert;
}

afterAll(async () => {
  for (const cleanUp of cleanUps) await cleanUp();
});
scenario([cluster], async () => {
  const bundle = manifest(configMaps, { metadata, data: { 'ca-bundle.crt': await startServers() } });
  await sandbox.apply([{ apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'clusters' } }]);
  await sandbox.apply([bundle, webhookSecret('/first')]);
  cleanUps.push(() => sandbox.kubectl(['delete', '-n=clusters', 'secret,configmap', metadata.name]));
  const proxyURL = `http://${proxyLogin}@${sandbox.addresses.machines.gateway}:${ports.proxy}`;
  const spec = {
    auditWebhook: { name: metadata.name },
    additionalTrustBundle: { name: metadata.name },
    configuration: {
      apiServer: { tlsSecurityProfile: { type: 'Modern' } },
      featureGate: { featureSet: 'CustomNoUpgrade', customNoUpgrade: { enabled: [gate] } },
      proxy: { httpProxy: proxyURL, httpsProxy: proxyURL },
    },
  };
  await cluster.createWith(0, { spec });
});

const pool = async () =>
  (await cluster.management()).get(nodePools, { namespace: 'clusters', name: cluster.name });
const nodePorts = async () => {
  const { APIServer, Konnectivity, Ignition } = (await cluster.object()).status.state.nodePorts;
  return [APIServer, Konnectivity, Ignition];
};

async function dialPod(component: string, port: number) {
  const { items } = JSON.parse(
    await cluster.controlPlaneKubectl('get', 'pods', `-l=app=${component}`, '-o=json'),
  );
  const [{ spec, status }] = items.filter((pod) => !pod.metadata.deletionTimestamp);
  return dialFrom(sandbox, { node: spec.nodeName }, status.podIP, port);
}

function gateIn(metrics: string): boolean {
  return new RegExp(`^kubernetes_feature_enabled{name="${gate}".* 1$`, 'm').test(metrics);
}

async function expectControlPlane(expected: { tls12: boolean; gate: boolean }): Promise<void> {
  const { cert, key } = await loadConnection({ kubeconfig: cluster.kubeconfig });
  const servers = { 'kube-apiserver': 6443, 'kube-controller-manager': 10_257, 'kube-scheduler': 10_259 };
  for (const [name, port] of Object.entries(servers)) {
    const socket = connect({ socket: await dialPod(name, port), cert, key, rejectUnauthorized: false });
    const reply = await new Promise((resolve, reject) =>
      getHttps({ path: '/metrics', createConnection: () => socket }, resolve).on('error', reject),
    );
    expect(reply.statusCode, name).toBe(200);
    expect(gateIn(await text(reply)), name).toBe(expected.gate);
  }
  for (const [name, port] of Object.entries({ ...servers, 'ignition-server': 9090 }))
    expect(await accepts({ socket: await dialPod(name, port), maxVersion: 'TLSv1.2' }), name).toBe(
      expected.tls12,
    );
}

async function expectKubelet(expected: { tls12: boolean; gate: boolean }): Promise<void> {
  const [
    {
      metadata: { name },
      status,
    },
  ] = await cluster.machines();
  const metrics = await cluster.kubectl(['get', `--raw=/api/v1/nodes/${status.nodeName}/proxy/metrics`]);
  expect(gateIn(metrics)).toBe(expected.gate);
  const socket = dialFrom(sandbox, { machine: name }, '127.0.0.1', 10_250);
  expect(await accepts({ socket, maxVersion: 'TLSv1.2' })).toBe(expected.tls12);
}

test('a webhook receiver gets the audit event for a request, though there is no node to tunnel to', async () => {
  await cluster.kubectl(['create', 'configmap', 'audited']);
  expect(await receiver.eventFor('audited')).toMatchObject({
    level: 'Metadata',
    user: { username: 'system:admin' },
    responseStatus: { code: 201 },
    delivery: { path: '/first', authorization: 'Bearer sesame' },
  });
  expect(
    await cluster.controlPlaneKubectl('logs', 'deployment/kube-apiserver', '-c=kube-apiserver'),
  ).toContain('"name":"audited"');
  await cluster.condition('AllSettingsApplied', 'True');
});

test('the control plane has the TLS profile and the feature gate', () =>
  expectControlPlane({ tls12: false, gate: true }));

test('a machine joins through the proxy, and pulls from a registry that the trust bundle vouches for', async () => {
  const published = await nodePorts();
  const nft = (script: string) => sandbox.exec('router', ['nft', script]);
  await nft(
    `table ip proxy-only { chain forward { type filter hook forward priority filter; iifname "machines" tcp dport { ${published.join()} } reject; }; }`,
  );
  cleanUps.push(() => nft('delete table ip proxy-only'));
  await sandbox.kubectl(['scale', '-n=clusters', `nodepool/${cluster.name}`, '--replicas=1']);

  const call = `
    const ca = require('node:fs').readFileSync('/var/run/secrets/kubernetes.io/serviceaccount/ca.crt');
    require('node:https').get({ host: 'kubernetes.default.svc', path: '/livez', ca }, (reply) => reply.setEncoding('utf8').on('data', console.log));
    setInterval(() => {}, 1000);`;
  const pod = await nodePod(cluster, 'caller', call);
  pod.spec.containers.push({
    name: 'private',
    image: `${registryName}/private/busybox`,
    command: ['sleep', '1000'],
  });
  await cluster.start(pod);
  await eventually(
    async () => expect(await cluster.kubectl(['logs', 'caller', '-c=caller'])).toBe('ok\n'),
    60_000,
  );

  const portsSeen = [...proxied].map((target) => Number(target.split(':')[1]));
  expect(portsSeen).toEqual(expect.arrayContaining([...published, registryPort]));
  expect(proxied).toContain(`${registryName}:443`);
  await expectKubelet({ tls12: false, gate: true });
});

test.runIf(inject('isFullSuite'))(
  'changes reach the control plane, and then roll the machines (in the full suite)',
  async () => {
    const [old] = await cluster.machines();
    await sandbox.apply([webhookSecret('/second')]);
    const configuration = {
      apiServer: { tlsSecurityProfile: null, audit: { profile: 'WriteRequestBodies' } },
      featureGate: null,
      proxy: null,
    };
    await cleanUps.pop()();
    await cluster.patch({ spec: { configuration } });

    await untilCondition(pool, 'UpdatingConfig', 'True', { timeoutMs: slowMs });
    await eventually(() => expectControlPlane({ tls12: true, gate: false }), slowMs);
    await eventually(() => cluster.kubectl(['create', 'configmap', 'again', '--from-literal=key=value']));
    expect(await receiver.eventFor('again')).toMatchObject({
      requestObject: { data: { key: 'value' } },
      delivery: { path: '/second' },
    });

    await untilCondition(pool, 'UpdatingConfig', 'False', { timeoutMs: slowMs });
    await eventually(() => expectKubelet({ tls12: true, gate: false }), slowMs);
    expect((await cluster.machines()).map(({ metadata }) => metadata.uid)).not.toContain(old.metadata.uid);
  },
);
