import { createServer } from 'node:https';
import { expect, test } from 'vitest';
import { sampleCluster } from '../../../test/support/api-objects.ts';
import { listen, testController } from '../../../test/support/loopback.ts';
import { annotations } from '../../api/names.ts';
import { ownerOf } from '../../control-plane/control-plane.ts';
import { kubeconfigKey } from '../../control-plane/credentials.ts';
import { ownedBy } from '../../control-plane/ownership.ts';
import { direct } from '../../kube/dialler.ts';
import { renderKubeconfig } from '../../kube/kubeconfig.ts';
import { encodeData } from '../../kube/secret-data.ts';
import { createSigner, issueCertificate } from '../../pki/certificates.ts';
import { guestConditions } from './conditions.ts';
import { probeEndpoint } from './endpoint-probe.ts';

/** The first request is turned down as a stopping API server does, and the state becomes `next`. */
async function probeWhileReplaced(next) {
  const object = {
    metadata: {
      name: 'dev',
      namespace: 'clusters-dev',
      annotations: { [annotations.cluster]: 'clusters/dev' },
    },
    spec: sampleCluster().spec,
    status: { conditions: [{ type: guestConditions.configured, status: 'True' }] },
  };
  const signer = await createSigner('root');
  const serving = await issueCertificate(signer, {
    commonName: 'api',
    hosts: ['127.0.0.1'],
    usages: ['server'],
  });
  let connections = 0;
  const server = createServer(serving, (_, response) => {
    if (connections > 1) return response.end('{"metadata":{"name":"default"}}');
    object.status.state = next;
    return response.writeHead(429, { 'retry-after': '0', connection: 'close' }).end();
  }).on('connection', () => connections++);
  const url = `https://127.0.0.1:${await listen(server)}`;
  const kubeconfig = renderKubeconfig([{ name: 'admin', server: url, ca: signer.cert }]);
  const caches = {
    namespaces: { get: () => ownedBy(ownerOf(object), { metadata: {} }) },
    controlPlanes: { get: () => object },
    secrets: { get: () => ({ data: encodeData({ [kubeconfigKey]: kubeconfig }) }) },
  };
  const { status } = await probeEndpoint(
    { caches, dialler: direct, signal: testController().signal },
    object,
  );
  return { status, connections };
}

test('a probe that is put off goes on to the next API server', async () => {
  expect(await probeWhileReplaced({})).toEqual({ status: 'True', connections: 2 });
});

test('a probe that is put off does not return to a cluster that has stopped, which it would wake', async () => {
  expect(await probeWhileReplaced({ run: { mode: 'Stopped' } })).toEqual({
    status: 'Unknown',
    connections: 1,
  });
});
