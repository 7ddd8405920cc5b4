import { createServer } from 'node:https';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { toYaml } from '../../src/kube/yaml.ts';
import { createSigner, issueCertificate } from '../../src/pki/certificates.ts';
import { Agent } from '../../src/servers/tunnel-agent/agent.ts';
import { startTunnelServer } from '../../src/servers/tunnel-server/server.ts';
import { defaultTiming } from '../../src/servers/tunnel/protocol.ts';
import { startApiServer } from '../support/api-server.ts';
import { capturedLog } from '../support/captured-log.ts';
import { eventually } from '../support/eventually.ts';
import { folderWith, listen, testController } from '../support/loopback.ts';

test("kube-apiserver calls a webhook only through an agent, and shows the tunnel's diagnosis until one comes", async () => {
  const signer = await createSigner('test-ca');
  const pair = await issueCertificate(signer, {
    commonName: 'any',
    hosts: ['127.0.0.1'],
    usages: ['server', 'client'],
  });
  const tlsFolder = await folderWith({ 'tls.crt': pair.cert, 'tls.key': pair.key, 'ca.crt': signer.cert });
  const socketPath = join(tlsFolder, 'tunnel.sock');
  const { signal } = testController();
  const shared = {
    tlsFolder,
    log: capturedLog().log,
    timing: { ...defaultTiming, firstAgentMs: 1, drainMs: 1 },
  };
  const { agentPort } = await startTunnelServer({
    ...shared,
    socketPath,
    agentHost: '127.0.0.1',
    agentPort: 0,
    serverCount: 1,
    signal,
  });

  const connection = { proxyProtocol: 'HTTPConnect', transport: { uds: { udsName: socketPath } } };
  const egress = toYaml({
    apiVersion: 'apiserver.k8s.io/v1beta1',
    kind: 'EgressSelectorConfiguration',
    egressSelections: ['cluster', 'controlplane'].map((name) => ({ name, connection })),
  });
  const egressFile = join(await folderWith({ egress }), 'egress');
  const api = await startApiServer({ extraArgs: [`--egress-selector-config-file=${egressFile}`] });
  onTestFinished(() => api.stop());

  const webhook = createServer(pair, (request, reply) => {
    void json(request).then((body) => {
      const review = body as { request: { uid: string } };
      const response = {
        uid: review.request.uid,
        allowed: false,
        status: { message: 'heard from the node' },
      };
      reply.setHeader('content-type', 'application/json').end(JSON.stringify({ ...review, response }));
    });
  });
  const registration = toYaml({
    apiVersion: 'admissionregistration.k8s.io/v1',
    kind: 'ValidatingWebhookConfiguration',
    metadata: { name: 'test' },
    webhooks: [
      {
        name: 'deny.test.example',
        clientConfig: { url: `https://127.0.0.1:${await listen(webhook)}`, caBundle: btoa(signer.cert) },
        rules: [{ operations: ['CREATE'], apiGroups: [''], apiVersions: ['v1'], resources: ['secrets'] }],
        admissionReviewVersions: ['v1'],
        sideEffects: 'None',
      },
    ],
  });
  await api.kubectl(['create', '--validate=false', '--filename=-'], registration);

  const attempt = () => api.kubectl(['create', 'secret', 'generic', 'a', '--dry-run=server']);
  await eventually(() => expect(attempt()).rejects.toThrow('no tunnel agent is connected'));
  const server = { host: '127.0.0.1', port: agentPort };
  void new Agent({ ...shared, server, serverName: '127.0.0.1', node: { name: 'worker', ip: '' } }).run(
    signal,
  );
  await eventually(() => expect(attempt()).rejects.toThrow('heard from the node'));
});
