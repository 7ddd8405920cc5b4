import { once } from 'node:events';
import { request } from 'node:https';
import { connect as connectTcp, createServer } from 'node:net';
import { text } from 'node:stream/consumers';
import { connect } from 'node:tls';
import { expect, onTestFinished, test } from 'vitest';
import { capturedLog } from '../../../test/support/captured-log.ts';
import { eventually } from '../../../test/support/eventually.ts';
import { listen } from '../../../test/support/loopback.ts';
import { Client } from '../../kube/client.ts';
import { Dialler } from '../../kube/dialler.ts';
import { createSigner, issueCertificate } from '../../pki/certificates.ts';
import { admissionServer, defaultLimits } from './server.ts';
import { Verifier } from './verifier.ts';

const signer = await createSigner('root-ca');
const pair = await issueCertificate(signer, {
  commonName: 'image-policy',
  hosts: ['127.0.0.1'],
  usages: ['server'],
});

const review = (...images: string[]): string =>
  JSON.stringify({ spec: { containers: images.map((image) => ({ image })) } });
const admissionOf = (spec: unknown, resource = 'pods'): string =>
  JSON.stringify({
    request: { uid: 'id', namespace: 'default', resource: { resource }, object: { metadata: {}, spec } },
  });

async function setUp(limits = {}) {
  // Both the registry and the API server are this, which never answers.
  const silent = `127.0.0.1:${await listen(createServer())}`;
  const client = new Client({ server: `https://${silent}` });
  onTestFinished(() => client.close());
  const rules = [
    { name: 'open.example.com/*' },
    { name: `${silent}/*`, policy: { simple: { requirements: [{ type: 'insecureAcceptAnything' }] } } },
  ];
  const { log, text: logText } = capturedLog();
  const admission = {
    config: {
      rules,
      secretFolders: {},
      systemImages: ['system'],
      pauseImage: 'system',
      imageContentSources: [],
    },
    verifier: new Verifier({ dialler: new Dialler({ allow: ['127.0.0.1/32'] }) }, []),
    client,
    clusterKeychain: async () => () => undefined,
    log,
  };
  const port = await listen(admissionServer(admission, pair, { ...defaultLimits, ...limits }));
  const target = { host: '127.0.0.1', port, ca: signer.cert };

  async function post(
    path: string,
    body: string,
    method = 'POST',
  ): Promise<{ status: number; body: string }> {
    const [reply] = await once(request({ ...target, path, method, agent: false }).end(body), 'response');
    return { status: reply.statusCode, body: await text(reply) };
  }
  return {
    silent,
    target,
    post,
    logText,
    /** Sends this, and then waits for the server to hang up. */
    send: (bytes: string): Promise<string> => {
      const socket = connect(target).on('error', () => undefined);
      socket.write(bytes);
      return text(socket).catch(() => '');
    },
    expectToServe: async () =>
      expect(JSON.parse((await post('/review', review('open.example.com/app'))).body).status.allowed).toBe(
        true,
      ),
  };
}

const head = (framing: string): string => `POST /review HTTP/1.1\r\nHost: x\r\n${framing}\r\n\r\n`;

test('malformed requests are refused, and the next good one is served', async () => {
  const { post, send, expectToServe } = await setUp();
  for (const path of ['/admit', '/review'])
    for (const body of ['', '{', 'null', '{"spec":7,"request":[]}', '['.repeat(100_000)])
      expect((await post(path, body)).status).toBe(400);
  expect((await post('/other', '{}')).status).toBe(404);
  expect((await post('/admit', '{}', 'PUT')).status).toBe(405);
  expect(await send('\0\0\0 rubbish\r\n\r\n')).toContain('400');
  expect((await post('/admit', admissionOf({ containers: 'all' }))).body).toContain(
    "the pod's spec is malformed",
  );
  expect((await post('/admit', admissionOf({}, 'constructor'))).body).toContain('is not a kind of workload');
  expect((await post('/review', review('open.example.com/UPPER'))).body).toContain('is not an image name');
  await expectToServe();
});

test('oversized requests are refused before they have arrived', async () => {
  const { post, send, expectToServe } = await setUp({ bodyBytes: 5000 });
  expect(await send(head('Content-Length: 1000000000'))).toContain('413');
  expect(await send(`${head('Transfer-Encoding: chunked')}ffff\r\n${'x'.repeat(6000)}`)).toContain('413');
  expect(await send(head(`Cookie: ${'x'.repeat(17_000)}`))).toContain('431');
  const many = Array.from({ length: 65 }, (_, index) => `open.example.com/${index}`);
  expect((await post('/review', review(...many))).body).toContain('there are more than 64 images');
  await expectToServe();
});

test('requests in progress share a budget of memory, and give it back when they break off', async () => {
  const { post, target, expectToServe } = await setUp({ heldBytes: 1000 });
  const holder = connect(target);
  holder.write(head('Content-Length: 2000') + 'x'.repeat(999));
  await eventually(async () => expect((await post('/review', review('system'))).status).toBe(429));
  holder.destroy();
  await eventually(expectToServe);
});

test('a connection past the limit is closed, and the log says why', async () => {
  const { post, target, logText, expectToServe } = await setUp({ connections: 1 });
  const holder = connect(target);
  await once(holder, 'secureConnect');
  await expect(post('/review', review('system'))).rejects.toMatchObject({ code: 'ECONNRESET' });
  expect(logText()).toContain('refusing connections: the limit of 1 has been reached');
  holder.destroy();
  await eventually(expectToServe);
});

test('a client that stalls in the handshake, the headers or the body is cut off', async () => {
  const { send, target } = await setUp({ receiveMs: 200 });
  const stalled = [
    text(connectTcp(target)),
    send('POST /review HTTP/1.1\r\n'),
    send(`${head('Content-Length: 10')}{`),
  ];
  for (const reply of await Promise.all(stalled)) expect(reply).toMatch(/^$|^HTTP\/1.1 408/);
});

test('a registry or an API server that never answers leads to a denial, but not of system images', async () => {
  const { post, silent } = await setUp({ decideMs: 100 });
  const admit = async (image: string) =>
    JSON.parse((await post('/admit', admissionOf({ containers: [{ image }] }))).body).response;
  const tooLong = expect.stringContaining('the check took more than 0.1 s');
  expect(JSON.parse((await post('/review', review(`${silent}/app`))).body).status).toEqual({
    allowed: false,
    reason: tooLong,
  });
  expect(await admit('open.example.com/app')).toMatchObject({
    uid: 'id',
    allowed: false,
    status: { message: tooLong },
  });
  expect(await admit('system')).toEqual({ uid: 'id', allowed: true });
});
