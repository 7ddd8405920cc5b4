import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { text } from 'node:stream/consumers';
import { expect, test, vi } from 'vitest';
import { capturedLog } from '../../../test/support/captured-log.ts';
import { freePort } from '../../../test/support/daemon.ts';
import { listen, testController } from '../../../test/support/loopback.ts';
import { Dialler } from '../../kube/dialler.ts';
import { openThroughProxy } from '../../kube/transport/proxy.ts';
import { defaultTiming } from '../tunnel/protocol.ts';
import { relayAudit } from './audit-relay.ts';

async function startRelay({ host = '127.0.0.1', allow = ['127.0.0.0/8', '::1/128'], down = false } = {}) {
  const dialled = vi.fn((socket) => socket.pipe(socket));
  const receiver = { host, port: down ? await freePort() : await listen(createServer(dialled)) };
  const { log, text: logged } = capturedLog();
  const route = { receiver, dialler: new Dialler({ allow }) };
  const port = await listen(createServer((client) => void relayAudit(client, route, defaultTiming, log)));
  const open = (target = receiver) =>
    openThroughProxy(new URL(`socks5://127.0.0.1:${port}`), target, testController().signal);
  return { port, receiver, dialled, logged, open };
}

test.each(['127.0.0.1', 'localhost'])('carries bytes to and from the receiver at %s', async (host) => {
  const socket = await (await startRelay({ host })).open();
  socket.write('event');
  expect(String(await once(socket.resume(), 'data'))).toBe('event');
});

test('follows no redirect to another address', async () => {
  const { open, logged } = await startRelay();
  const dialled = vi.fn();
  const other = { host: '127.0.0.1', port: await listen(createServer(dialled)) };
  await expect(open(other)).rejects.toThrow('not allowed');
  expect(logged()).toContain(`it redirects to 127.0.0.1:${other.port}`);
  expect(dialled).not.toHaveBeenCalled();
});

test('refuses a name that resolves to loopback, unless that is allowed', async () => {
  const { open, logged, dialled } = await startRelay({ host: 'localhost', allow: [] });
  await expect(open()).rejects.toThrow('unreachable');
  expect(logged()).toContain('is in the loopback range');
  expect(dialled).not.toHaveBeenCalled();
});

test('says why a receiver that is down gets nothing', async () => {
  const { open, logged } = await startRelay({ down: true });
  await expect(open()).rejects.toThrow('unreachable');
  expect(logged()).toContain('ECONNREFUSED');
});

test('hangs up on plain HTTP, which a redirected webhook or a proxied request would speak', async () => {
  const { port, dialled } = await startRelay();
  const socket = connect(port, '127.0.0.1');
  socket.write('POST /events HTTP/1.1\r\nHost: receiver\r\n\r\n');
  expect(await text(socket).catch(() => '')).toBe('');
  expect(dialled).not.toHaveBeenCalled();
});
