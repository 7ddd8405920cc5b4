import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { createSigner, issueCertificate } from '../../src/pki/certificates.ts';
import { eventually } from '../support/eventually.ts';
import { Hosted, slowMs } from '../support/hosted.ts';
import { folderWith } from '../support/loopback.ts';
import { nodePod } from '../support/node-pod.ts';
import { webPod, webService, Workloads } from '../support/sandbox-workloads.ts';
import { scenario } from '../support/scenario.ts';

const cluster = new Hosted('tunnel');
const { sandbox } = cluster;
const signer = await createSigner('extension');
const caBundle = btoa(signer.cert);

/** Refuses every admission review, and serves one aggregated API. It logs each connection. */
async function extensionServer(...hosts) {
  const tls = await issueCertificate(signer, { commonName: 'extension', hosts, usages: ['server'] });
  return `
    require('node:https').createServer(${JSON.stringify(tls)}, async (request, reply) => {
      const send = (body) => reply.setHeader('content-type', 'application/json').end(JSON.stringify(body));
      if (request.method === 'POST') {
        const { apiVersion, kind, request: { uid } } = await require('node:stream/consumers').json(request);
        send({ apiVersion, kind, response: { uid, allowed: false, status: { message: 'refused by the extension' } } });
      } else if (request.url.startsWith('/apis/example.test/v1/whoami')) send({ user: request.headers['x-remote-user'] });
      else if (request.url.startsWith('/apis/example.test/v1')) send({ kind: 'APIResourceList', groupVersion: 'example.test/v1', resources: [] });
      else reply.writeHead(404).end();
    }).on('connection', () => console.log('connection')).listen(8443, () => console.log('listening'));`;
}

async function webhook(name, clientConfig) {
  await cluster.start({
    apiVersion: 'admissionregistration.k8s.io/v1',
    kind: 'ValidatingWebhookConfiguration',
    metadata: { name },
    webhooks: [
      {
        name: `${name}.example.test`,
        clientConfig: { ...clientConfig, caBundle },
        objectSelector: { matchLabels: { hook: name } },
        rules: [{ apiGroups: [''], apiVersions: ['v1'], operations: ['CREATE'], resources: ['configmaps'] }],
        admissionReviewVersions: ['v1'],
        sideEffects: 'None',
        timeoutSeconds: 5,
      },
    ],
  });
  const object = { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name, labels: { hook: name } } };
  return () => cluster.kubectl(['create', '--dry-run=server', '-f', '-'], JSON.stringify(object));
}

const runBesideApiServer = (script) =>
  cluster.controlPlaneKubectl(
    'exec',
    'deployment/kube-apiserver',
    '-c',
    'konnectivity-server',
    '--',
    'node',
    '-e',
    script,
  );

scenario([cluster], async () => {
  await cluster.create(1);
  // As on a management cluster that enforces no network policy, where only the tunnel keeps tenants out.
  const spec = { podSelector: {}, policyTypes: ['Egress'], egress: [{}] };
  const metadata = { namespace: cluster.namespace, name: 'anywhere' };
  await sandbox.apply([{ apiVersion: 'networking.k8s.io/v1', kind: 'NetworkPolicy', metadata, spec }]);
  await cluster.start(
    webPod('web'),
    await nodePod(cluster, 'extension', await extensionServer('extension.default.svc')),
    webService('extension', { ports: [{ port: 443, targetPort: 8443 }] }),
  );
});

test("the API server's pod cannot connect to a worker directly", async () => {
  const address = await cluster.kubectl(['get', 'pod', 'web', '-o=jsonpath={.status.hostIP}']);
  const dial = `require('node:net').connect({ host: '${address}', port: 10250, timeout: 2000 })
    .on('connect', () => process.exit(1)).on('timeout', () => process.exit(0))`;
  const before = await sandbox.blockedPackets();
  await runBesideApiServer(dial);
  expect(await sandbox.blockedPackets()).toBeGreaterThan(before);
});

describe('through the tunnel', () => {
  test('logs work', async () => {
    await eventually(async () => expect(await cluster.kubectl(['logs', 'extension'])).toContain('listening'));
  });

  test('exec works, with input and an exit code', async () => {
    expect(await cluster.kubectl(['exec', '-i', 'web', '--', 'tr', 'a-z', 'A-Z'], 'quiet')).toBe('QUIET');
    await expect(cluster.kubectl(['exec', 'web', '--', 'sh', '-c', 'exit 7'])).rejects.toThrow('exit code 7');
  });

  test('cp works in both directions', async () => {
    const content = randomBytes(8 << 20);
    const folder = await folderWith({ sent: content });
    await cluster.kubectl(['cp', join(folder, 'sent'), 'web:/tmp/file']);
    await cluster.kubectl(['cp', 'web:/tmp/file', join(folder, 'received')]);
    expect(content.equals(await readFile(join(folder, 'received')))).toBe(true);
  });

  test('port-forward works', async () => {
    const forward = spawn(sandbox.tool('kubectl'), [
      `--kubeconfig=${cluster.kubeconfig}`,
      `--cache-dir=${await folderWith()}`,
      'port-forward',
      'web',
      ':8080',
    ]);
    onTestFinished(() => void forward.kill());
    const [address] = /127\.0\.0\.1:\d+/.exec(String(await once(forward.stdout, 'data')));
    expect(await (await fetch(`http://${address}/`)).text()).toBe('web\n');
  });

  test('an admission webhook in the hosted cluster is called', async () => {
    const trigger = await webhook('inside', { service: { namespace: 'default', name: 'extension' } });
    await eventually(() => expect(trigger()).rejects.toThrow('refused by the extension'));
  });

  test('an aggregated API is served, and told who calls', async () => {
    await cluster.start({
      apiVersion: 'apiregistration.k8s.io/v1',
      kind: 'APIService',
      metadata: { name: 'v1.example.test' },
      spec: {
        group: 'example.test',
        version: 'v1',
        groupPriorityMinimum: 100,
        versionPriority: 1,
        caBundle,
        service: { namespace: 'default', name: 'extension' },
      },
    });
    await cluster.kubectl([
      'wait',
      '--for=condition=Available',
      '--timeout=60s',
      'apiservice/v1.example.test',
    ]);
    expect(JSON.parse(await cluster.kubectl(['get', '--raw=/apis/example.test/v1/whoami']))).toEqual({
      user: 'system:admin',
    });
    await cluster.kubectl(['delete', 'apiservice/v1.example.test']);
  });
});

describe('a webhook given by URL', () => {
  test("reaches the tenant's own network", async () => {
    const address = await cluster.kubectl(['get', 'service', 'extension', '-o=jsonpath={.spec.clusterIP}']);
    const trigger = await webhook('own', { url: `https://${address}/` });
    // The certificate does not name the address, which shows that the extension answered.
    await eventually(() => expect(trigger()).rejects.toThrow('x509: cannot validate certificate'));
  });

  test("cannot reach a management pod, a management Service, or the API server's own pod", async () => {
    const management = new Workloads(sandbox);
    await management.createNamespace();
    onTestFinished(() => management.deleteNamespace());
    await management.start(
      await nodePod(cluster, 'private', await extensionServer('private')),
      webService('private', { ports: [{ port: 8443 }] }),
    );
    const podIP = await management.field('pod/private', '.status.podIP');
    const serviceIP = await management.field('service/private', '.spec.clusterIP');

    for (const [index, target] of [
      `${podIP}:8443`,
      `${serviceIP}:8443`,
      `private.${management.namespace}.svc:8443`,
      '127.0.0.1:6443',
    ].entries()) {
      const trigger = await webhook(`outside-${index}`, { url: `https://${target}/` });
      const failure = await eventually(() =>
        trigger().then(() => Promise.reject(new Error('the webhook is not in force yet')), String),
      );
      expect(failure).toContain('failed calling webhook');
      expect(failure).not.toMatch(/x509|tls:/);
    }
    expect(await management.kubectl('logs', 'private')).toBe('listening\n');

    // The API server's pod itself can reach it, so it is the tunnel that keeps the webhook out.
    const dial = `require('node:net').connect(8443, '${serviceIP}', () => process.exit(0))`;
    await runBesideApiServer(dial);
    await eventually(async () => expect(await management.kubectl('logs', 'private')).toContain('connection'));
  });
});

test('logs work again after the agents are deleted, which the operator repairs', async () => {
  await cluster.kubectl([
    'delete',
    'daemonset',
    '--namespace=kube-system',
    'konnectivity-agent',
    '--cascade=foreground',
  ]);
  await eventually(
    () => cluster.kubectl(['rollout', 'status', '--namespace=kube-system', 'daemonset/konnectivity-agent']),
    slowMs,
  );
  await eventually(
    async () => expect(await cluster.kubectl(['logs', 'extension'])).toContain('listening'),
    slowMs,
  );
});
