import { connect, createServer } from 'node:net';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { capturedLog } from '../../../test/support/captured-log.ts';
import { listen } from '../../../test/support/loopback.ts';
import { chunkings, damagedBytes, forAll } from '../../../test/support/properties.ts';
import { auditRelayAddress } from '../../api/names.ts';
import { Dialler } from '../../kube/dialler.ts';
import { defaultTiming, parseTarget } from '../tunnel/protocol.ts';
import { createConnectProxy } from './connect-proxy.ts';

const head = (target) => Buffer.from(`CONNECT ${target} HTTP/1.1\r\nHost: proxy\r\n\r\n`);

/** Its carrier dials nothing, and its audit receiver answers the first bytes and hangs up. */
async function startProxy() {
  const dial = vi.fn(async (authority) => ({ status: 503, diagnosis: `no way to ${authority}` }));
  const receiving = createServer((socket) => socket.once('data', () => socket.end('received')));
  const receiver = { host: '127.0.0.1', port: await listen(receiving) };
  const audit = { receiver, dialler: new Dialler({ allow: ['127.0.0.0/8'] }) };
  const { log, text: logged } = capturedLog();
  const port = await listen(createConnectProxy({ dial, agentCount: () => 0 }, { audit }, defaultTiming, log));

  async function send(chunks, { end = false } = {}) {
    const socket = connect({ port, host: '127.0.0.1', noDelay: true }).on('error', () => undefined);
    let reply = '';
    socket.setEncoding('latin1').on('data', (text) => (reply += text));
    const closed = new Promise((resolve) => socket.once('close', resolve));
    for (const chunk of chunks)
      await new Promise((resolve) => socket.write(chunk, resolve)).then(() => nextTurn());
    if (end) socket.end();
    await closed;
    return reply;
  }
  const socks = Buffer.of(5, 1, 0, 5, 1, 0, 1, 127, 0, 0, 1, receiver.port >> 8, receiver.port & 0xff);
  return { send, dial, logged, socks };
}

test('a request asks for the same target in whatever pieces it comes', async () => {
  const { send } = await startProxy();
  await forAll(
    chunkings(head('[fd00::1]:10250')),
    async (chunks) => {
      expect(await send(chunks)).toMatch(/^HTTP\/1.1 503 no way to \[fd00::1\]:10250\r\n/);
    },
    30,
  );
});

test('a damaged request is turned away, or leads only to a well-formed target', async () => {
  const { send, dial, logged } = await startProxy();
  await forAll(
    damagedBytes(head('node.example:10250')),
    async (bytes) => {
      expect(await send([bytes], { end: true })).toMatch(/^(HTTP\/1.1 (400|405|503) |$)/);
    },
    60,
  );
  for (const [authority] of dial.mock.calls) expect(parseTarget(authority)).toBeDefined();
  expect(logged()).not.toContain('a dial failed');
});

test("the audit backend's SOCKS request reads the same in whatever pieces it comes", async () => {
  const { send, socks } = await startProxy();
  await forAll(
    chunkings(Buffer.concat([socks, Buffer.from('!')])),
    async (chunks) => {
      expect(await send([head(auditRelayAddress), ...chunks])).toMatch(/^HTTP\/1.1 200 .*received$/s);
    },
    30,
  );
});

test('a damaged SOCKS request ends its own connection and no other', async () => {
  const { send, socks, dial, logged } = await startProxy();
  await forAll(damagedBytes(socks), (bytes) => send([head(auditRelayAddress), bytes], { end: true }), 60);
  expect(await send([head(auditRelayAddress), socks, '!'])).toContain('received');
  expect(dial).not.toHaveBeenCalled();
  expect(logged()).not.toMatch(/a dial failed|out of range|outside buffer/);
});
