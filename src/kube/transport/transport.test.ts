// Small servers stand in here only for the misbehaviour that a real API server cannot be asked for.
import { createServer as createHttpServer } from 'node:http';
import { constants, createSecureServer, type Http2ServerRequest, type Http2ServerResponse } from 'node:http2';
import { createServer as createHttpsServer } from 'node:https';
import { text } from 'node:stream/consumers';
import { describe, expect, onTestFinished, test } from 'vitest';
import { capturedLog } from '../../../test/support/captured-log.ts';
import { eventually } from '../../../test/support/eventually.ts';
import { listen, startRelay, testController } from '../../../test/support/loopback.ts';
import { createSigner, issueCertificate } from '../../pki/certificates.ts';
import { Client } from '../client.ts';
import type { Connection } from '../connection.ts';
import { Informer } from '../informer.ts';
import { configMaps } from '../resources.ts';
import type { TransportOptions } from './transport.ts';

type Handler = (request: Http2ServerRequest, response: Http2ServerResponse, count: number) => unknown;

const signer = await createSigner('test-ca');
const serving = await issueCertificate(signer, {
  commonName: 'test',
  hosts: ['127.0.0.1'],
  usages: ['server'],
});

function clientOf(connection: Connection, options?: TransportOptions): Client {
  const client = new Client({ ca: signer.cert, ...connection }, options);
  onTestFinished(() => client.close());
  return client;
}

async function serve(
  protocol: string,
  handler: Handler,
  options?: TransportOptions,
  maxConcurrentStreams = 100,
) {
  let count = 0;
  const server =
    protocol === 'HTTP/2'
      ? createSecureServer({ ...serving, settings: { maxConcurrentStreams } })
      : createHttpsServer(serving);
  server.on('request', (request, response) => handler(request, response, ++count));
  const relay = await startRelay(await listen(server));
  const client = clientOf({ server: `https://127.0.0.1:${relay.port}/prefix/`, token: 'mine' }, options);
  return { client, relay };
}

describe.each(['HTTP/2', 'HTTP/1.1'])('over %s', (protocol) => {
  test("requests share a connection, and carry the token and the server's path", async () => {
    const { client, relay } = await serve(protocol, async (request, response) =>
      response.end(`${request.url} ${request.headers.authorization} ${await text(request)}`),
    );
    for (const method of ['POST', 'DELETE', 'PUT']) {
      const reply = await client.request({
        method,
        path: '/a',
        query: { b: 'c d', e: undefined },
        body: ['é'],
      });
      expect(reply).toBe('/prefix/a?b=c%20d Bearer mine ["é"]');
    }
    expect(relay.accepted).toBe(1);
  });

  test('more requests at once than a connection allows all get through', async () => {
    const held: Http2ServerResponse[] = [];
    const hold: Handler = (_, response) => held.push(response) === 7 && held.map((each) => each.end('ok'));
    const { client } = await serve(protocol, hold, {}, 2);
    await Promise.all(Array.from({ length: 7 }, () => client.request({ path: '/' })));
  });

  test('a throttled write is sent again, unless the wait would pass the deadline', async () => {
    const { client } = await serve(protocol, (_, response, count) =>
      count === 3
        ? response.end('ok')
        : response.writeHead(429, { 'retry-after': count < 3 ? '0' : '50' }).end(),
    );
    expect(await client.request({ method: 'POST', path: '/' })).toBe('ok');
    await expect(client.request({ path: '/' })).rejects.toMatchObject({ code: 429, retryAfterMs: 50_000 });
  });

  test('a read is repeated after a timeout that says when to, and a write is not', async () => {
    const { client } = await serve(protocol, (_, response, count) =>
      count % 2 === 0 ? response.end('ok') : response.writeHead(504, { 'retry-after': '0' }).end(),
    );
    expect(await client.request({ path: '/' })).toBe('ok');
    await expect(client.request({ method: 'POST', path: '/' })).rejects.toMatchObject({ code: 504 });
  });

  test('a read is repeated when its connection is lost, and a write is not', async () => {
    const { client, relay } = await serve(protocol, (_, response, count) =>
      count % 2 ? response.end(String(count)) : relay.reset(),
    );
    await client.request({ path: '/' });
    expect(await client.request({ path: '/' })).toBe('3');
    await expect(client.request({ method: 'POST', path: '/' })).rejects.toThrow('cannot POST /');
  });

  test('a reply that is cut short is an error', async () => {
    const { client } = await serve(protocol, (request, response) => {
      const connection = request.stream?.session ?? request.socket;
      response.write('half', () => setTimeout(() => connection.destroy(), 20));
    });
    await expect(client.request({ path: '/' })).rejects.toThrow('cannot GET /');
  });

  test('a request on a silent connection meets its deadline, and the next gets a new connection', async () => {
    const { client, relay } = await serve(protocol, (_, response) => response.end('ok'), { timeoutMs: 500 });
    await eventually(() => client.request({ path: '/' }));
    relay.silence();
    const before = relay.accepted;
    await expect(client.request({ path: '/' })).rejects.toThrow('no answer within 0.5 s');
    await client.request({ path: '/' }).catch(() => undefined);
    await eventually(() => expect(relay.accepted).toBe(before + 1));
  });

  test("an abort in the middle of a reply rejects with the signal's reason", async () => {
    const stop = testController();
    const reason = new Error('enough');
    const { client } = await serve(protocol, (_, response) =>
      response.write('half', () => setTimeout(() => stop.abort(reason), 20)),
    );
    await expect(client.request({ path: '/', signal: stop.signal })).rejects.toBe(reason);
  });

  test('replies, watch events and lists are bounded', async () => {
    const endless = JSON.stringify({ metadata: { continue: 'more' }, items: [] }).padEnd(900);
    const { client } = await serve(
      protocol,
      (request, response) =>
        request.url.includes('limit=') ? response.end(endless) : response.write('x'.repeat(1001)),
      { maxResponseBytes: 1000 },
    );
    const watch = { resourceVersion: '1', onOpen() {}, onEvent() {} };
    await expect(client.request({ path: '/' })).rejects.toThrow('larger than 1000 bytes');
    await expect(client.watch(configMaps, watch)).rejects.toThrow('larger than 1000 bytes');
    await expect(client.list(configMaps)).rejects.toThrow('the list is too large');
  });

  test('errors never repeat a body that is not a Status', async () => {
    const { client } = await serve(protocol, (_, response, count) =>
      response.writeHead(count === 1 ? 502 : 200).end('private'),
    );
    await expect(client.request({ path: '/' })).rejects.toThrow(/: the server answered 502 Bad Gateway$/);
    await expect(client.list(configMaps)).rejects.toThrow(
      /^the server's reply is not a list of configmaps;[\w ]+\?$/,
    );
  });
});

test('a reply in flight survives GOAWAY, and a write that the server refused is sent again', async () => {
  const { client, relay } = await serve('HTTP/2', ({ stream }, response, count) => {
    if (count === 1) stream.session?.close();
    if (count === 2) stream.on('error', () => undefined).close(constants.NGHTTP2_REFUSED_STREAM);
    else setTimeout(() => response.end(String(count)), 20);
  });
  expect(await client.request({ method: 'POST', path: '/' })).toBe('1');
  expect(await client.request({ method: 'POST', path: '/' })).toBe('3');
  expect(relay.accepted).toBe(2);
});

test('plain HTTP works, and carries no credentials', async () => {
  const port = await listen(
    createHttpServer((request, response) => response.end(request.headers.authorization ?? 'none')),
  );
  expect(await clientOf({ server: `http://127.0.0.1:${port}`, token: 'mine' }).request({ path: '/' })).toBe(
    'none',
  );
});

test('an informer resumes after a 429, lists again after a 410, and reads events split across chunks', async () => {
  const object = (name: string, resourceVersion: string) => ({
    metadata: { name, namespace: 'n', resourceVersion },
  });
  const failure = (code: number) => ({ type: 'ERROR', object: { kind: 'Status', code } });
  const script = [
    [{ metadata: { resourceVersion: '1' }, items: [object('a', '1')] }],
    [{ type: 'BOOKMARK', object: { metadata: { resourceVersion: '5' } } }, failure(429)],
    [failure(410)],
    [{ metadata: { resourceVersion: '8' }, items: [] }],
    [{ type: 'ADDED', object: object('café', '9') }],
  ];
  const asked: (string | null)[] = [];
  const { client } = await serve('HTTP/1.1', (request, response) => {
    asked.push(new URLSearchParams(request.url).get('resourceVersion'));
    const lines = script.shift()?.map((line) => `${JSON.stringify(line)}\n`);
    for (const byte of Buffer.from(lines?.join('') ?? '')) response.write(Buffer.of(byte));
    if (lines) response.end();
  });
  const informer = new Informer(client, configMaps, {
    log: capturedLog().log,
    signal: testController().signal,
  });
  await eventually(() => expect(asked).toEqual([null, '1', '5', null, '8', '9']));
  expect(informer.list().map(({ metadata }) => metadata.name)).toEqual(['café']);
});

test('while a server is away, one informer tries it for all, all learn of a new cause, and all catch up', async () => {
  let outage: string | undefined = '';
  const asked: string[] = [];
  const { client } = await serve('HTTP/1.1', (request, response) => {
    const [path, query = ''] = request.url.split('?');
    asked.push(path);
    if (outage !== undefined) return request.socket.end(outage);
    return query.includes('watch') || response.end('{"metadata":{"resourceVersion":"1"},"items":[]}');
  });
  const [leaver, rest] = [testController(), testController()];
  let failures = 0;
  const options = { log: capturedLog().log, onFailure: () => failures++ };
  const start = ({ signal }) => new Informer(client, configMaps, { ...options, signal });
  const probes = () => asked.filter((path) => path === '/prefix/version').length;
  start(leaver);
  await eventually(() => expect(probes()).toBeGreaterThan(1));
  failures = 0;
  const informers = Array.from({ length: 10 }, () => start(rest));
  await eventually(() => expect(failures).toBe(2 * 10));
  asked.length = 0;
  leaver.abort();
  await eventually(() => expect(probes()).toBeGreaterThan(2));
  expect(asked).toHaveLength(probes());

  outage = 'not HTTP\r\n\r\n';
  await eventually(() =>
    informers.forEach(({ lastError }) => expect(String(lastError)).toMatch(/Parse Error/)),
  );
  await eventually(() => expect(failures).toBe(3 * 10));
  asked.length = 0;
  outage = undefined;
  await Promise.all(informers.map((each) => each.waitForSync()));
  expect(probes()).toBeLessThan(2);
});
