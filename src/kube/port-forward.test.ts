// The server stands in for a kubelet, which cannot be asked to refuse in the same packet as its handshake.
import { once } from 'node:events';
import { request } from 'node:http';
import { createServer } from 'node:https';
import { expect, onTestFinished, test } from 'vitest';
import { WebSocketServer } from 'ws';
import { listen, testController } from '../../test/support/loopback.ts';
import { createSigner, issueCertificate } from '../pki/certificates.ts';
import { Client } from './client.ts';
import { portForward } from './port-forward.ts';
import { startTls } from './transport/sockets.ts';

const signer = await createSigner('test-ca');
const serving = await issueCertificate(signer, {
  commonName: 'test',
  hosts: ['127.0.0.1'],
  usages: ['server'],
});

async function refusedAtOnce() {
  const server = createServer(serving).on('upgrade', (upgrade, socket, head) => {
    socket.cork();
    new WebSocketServer({ noServer: true }).handleUpgrade(upgrade, socket, head, (webSocket) => {
      for (const message of ['\x00P\x00', '\x01P\x00', '\x01connection refused'])
        webSocket.send(Buffer.from(message));
      socket.uncork();
    });
  });
  const client = new Client({ server: `https://127.0.0.1:${await listen(server)}`, ca: signer.cert });
  onTestFinished(() => client.close());
  return portForward(client, { namespace: 'a', name: 'b' }, 80, testController().signal);
}

test('a refusal that comes with the handshake fails an HTTP request', async () => {
  const connection = await refusedAtOnce();
  const upload = request({ createConnection: () => connection }).end();
  await expect(once(upload, 'response')).rejects.toThrow('connection refused');
});

test('and a TLS handshake', async () => {
  const secured = startTls(await refusedAtOnce(), 'etcd', {}, testController().signal);
  await expect(secured).rejects.toThrow('connection refused');
});
