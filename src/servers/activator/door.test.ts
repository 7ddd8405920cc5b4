import { once } from 'node:events';
import { createServer as createHttpsServer, get } from 'node:https';
import { connect, createServer } from 'node:net';
import { text } from 'node:stream/consumers';
import { connect as connectTls } from 'node:tls';
import fc from 'fast-check';
import { vi, onTestFinished, describe, test, expect } from 'vitest';
import { capturedLog } from '../../../test/support/captured-log.ts';
import { freePort } from '../../../test/support/daemon.ts';
import { eventually } from '../../../test/support/eventually.ts';
import { listen } from '../../../test/support/loopback.ts';
import { createSigner, issueCertificate } from '../../pki/certificates.ts';
import { readHello } from './client-hello.ts';
import { defaultLimits, Door } from './door.ts';

const signer = await createSigner('test');
const issue = (commonName: string) =>
  issueCertificate(signer, { commonName, hosts: ['api.test'], usages: ['server', 'client'] });
const serving = await issue('kube-apiserver');

async function openDoor(more: object = {}, limits = {}) {
  const sleeper = { id: 'prod', port: await freePort(), ignored: ['ignition.test'], ...more };
  const onUse = vi.fn();
  const { log, text: logText } = capturedLog();
  const patient = { ...defaultLimits, helloMs: 20_000, holdMs: 20_000 };
  const door = new Door(sleeper, { log, limits: { ...patient, ...limits }, onUse });
  onTestFinished(() => door.close());
  const where = { host: '127.0.0.1', port: sleeper.port };
  const ask = async (options = {}) => {
    const [reply] = await once(
      get({ ...where, servername: 'api.test', ca: signer.cert, agent: false, ...options }),
      'response',
    );
    return { body: await text(reply), status: reply.statusCode, retryAfter: reply.headers['retry-after'] };
  };
  const wake = async () => {
    const port = await listen(createHttpsServer(serving, (_, response) => response.end('awake')));
    door.update({ ...sleeper, target: { host: '127.0.0.1', port } });
  };
  return { door, sleeper, where, onUse, ask, wake, logText };
}

async function realHello(servername?: string): Promise<Buffer> {
  const server = createServer();
  const client = connectTls({ host: '127.0.0.1', port: await listen(server), servername }).on(
    'error',
    () => undefined,
  );
  const [socket] = await once(server, 'connection');
  const [bytes] = await once(socket, 'data');
  client.destroy();
  return bytes;
}

describe('a ClientHello', () => {
  test('is incomplete up to its last byte, also when it is split over records', async () => {
    const hello = await realHello('API.test');
    const records = [hello.subarray(5, 7), hello.subarray(7)].flatMap((part) => [
      Buffer.of(22, 3, 1, part.length >> 8, part.length & 255),
      part,
    ]);
    for (const bytes of [hello, Buffer.concat(records)]) {
      expect(readHello(bytes)).toEqual({ serverName: 'api.test' });
      for (let end = 0; end < bytes.length; end++)
        expect(readHello(bytes.subarray(0, end))).toBe('incomplete');
    }
    expect(readHello(await realHello())).toEqual({ serverName: '' });
  });

  test('of over 32 KiB is invalid before it has arrived', () => {
    expect(readHello(Buffer.of(22, 3, 1, 0x7f, 0))).toBe('incomplete');
    expect(readHello(Buffer.of(22, 3, 1, 0x80, 0))).toBe('invalid');
  });

  test('with any byte changed is judged without a throw', async () => {
    const hello = await realHello('api.test');
    fc.assert(
      fc.property(fc.nat(hello.length - 1), fc.nat(255), (index, value) => {
        expect(readHello(Buffer.from(hello).fill(value, index, index + 1))).toBeTruthy();
      }),
      { seed: 1, numRuns: 2000 },
    );
  });
});

test('clients are held until the API server is up, and then speak TLS with it', async () => {
  const { onUse, ask, wake } = await openDoor();
  const answers = Promise.all([ask(), ask()]);
  await eventually(() => expect(onUse).toHaveBeenCalledTimes(2));
  await wake();
  expect((await answers).map(({ body }) => body)).toEqual(['awake', 'awake']);
  expect((await ask()).body).toBe('awake');
  expect(onUse).toHaveBeenCalledTimes(2);
});

test('an API server that is starting gets the clients as soon as it says that it is ready', async () => {
  const { door, sleeper, ask } = await openDoor();
  const paths = [];
  const server = createHttpsServer(serving, ({ url }, response) =>
    response.writeHead(paths.push(url) < 3 ? 500 : 200).end(),
  );
  const answer = ask();
  door.update({ ...sleeper, starting: { host: '127.0.0.1', port: await listen(server) } });
  expect((await answer).status).toBe(200);
  expect(paths).toEqual(['/readyz', '/readyz', '/readyz', '/']);
});

test('a client that has been held for long enough is closed on, so that it tries again', async () => {
  const { ask } = await openDoor({}, { holdMs: 1 });
  await expect(ask()).rejects.toMatchObject({ code: 'ECONNRESET' });
});

test('clients past the limit are closed on, with one warning, and those that are held are still served', async () => {
  const { onUse, ask, wake, logText } = await openDoor({}, { connections: 1 });
  const held = ask();
  await eventually(() => expect(onUse).toHaveBeenCalledOnce());
  await expect(ask()).rejects.toMatchObject({ code: 'ECONNRESET' });
  await expect(ask()).rejects.toMatchObject({ code: 'ECONNRESET' });
  expect(logText().match(/"cluster":"prod".*refusing connections: the limit of 1 /g)).toHaveLength(1);
  await wake();
  expect((await held).body).toBe('awake');
  await eventually(async () => expect((await ask()).body).toBe('awake'));
});

test("a scan, a health check, half a ClientHello and another service's name ask for nothing", async () => {
  const { where, onUse } = await openDoor();
  const half = (await realHello('api.test')).subarray(0, -1);
  for (const probe of ['', 'GET /healthz HTTP/1.0\r\n\r\n', half, await realHello('ignition.test')])
    await once(connect(where).end(probe).resume(), 'close');
  expect(onUse).not.toHaveBeenCalled();
});

test('where nodes run on, their requests ask for nothing, and a user is told to try again once it is up', async () => {
  const { onUse, ask, wake } = await openDoor({ screen: { names: ['api.test'], ...serving } });
  const claims = Buffer.from('{"sub":"system:serviceaccount:shop:web","kubernetes.io":{"pod":{}}}').toString(
    'base64url',
  );
  const machines = [
    await issue('system:node:worker'),
    { headers: { authorization: `Bearer a.${claims}.b` } },
    {},
  ];
  for (const caller of machines)
    expect(await ask(caller)).toMatchObject({ status: 503, retryAfter: undefined });
  expect(onUse).not.toHaveBeenCalled();

  const answer = ask(await issue('alice'));
  await eventually(() => expect(onUse).toHaveBeenCalledOnce());
  await wake();
  expect(await answer).toMatchObject({ status: 503, retryAfter: '1' });
  expect((await ask()).body).toBe('awake');
});
