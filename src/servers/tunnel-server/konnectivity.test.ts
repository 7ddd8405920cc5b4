// The replies are those that the real server gives in test/interop.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { folderWith, listen } from '../../../test/support/loopback.ts';
import { defaultTiming } from '../tunnel/protocol.ts';
import { noAgent } from './carrier.ts';
import { konnectivity } from './konnectivity.ts';

const noTunnel =
  'HTTP/1.1 500 Internal Server Error\r\n\r\ncurrently no tunnels available: No agent available';
const established = 'HTTP/1.1 200 Connection Established\r\n\r\n';

/** It gives each reply once, and the last one for ever. */
async function dialWith(replies, timing = {}) {
  const socketPath = join(await folderWith(), 'proxy.sock');
  const server = createServer().on('connect', (_, socket) => {
    const reply = replies.length > 1 ? replies.shift() : replies[0];
    onTestFinished(() => void socket.destroy());
    if (reply === established) socket.pipe(socket).write(reply);
    else if (reply) socket.end(reply);
  });
  if (replies.length > 0) await once(server.listen(socketPath), 'listening');
  onTestFinished(() => void server.close());
  return konnectivity({ socketPath, adminPort: 1 }, { ...defaultTiming, ...timing }).dial(
    '10.0.0.1:80',
    '10.0.0.1',
  );
}

test('a dial waits for the first agent', async () => {
  const socket = await dialWith([noTunnel, noTunnel, established], { firstAgentMs: 60_000 });
  socket.write('hello');
  expect(String(await once(socket, 'data'))).toBe('hello');
  socket.destroy();
});

test('each failure has its cause where the API server shows it', async () => {
  const impatient = { firstAgentMs: 0 };
  expect(await dialWith([noTunnel], impatient)).toBe(noAgent);
  expect(await dialWith([], impatient)).toMatchObject({ diagnosis: "Konnectivity's server is not running" });
  expect(
    await dialWith(['HTTP/1.1 502 Bad Gateway\r\n\r\ndial tcp 10.0.0.1:80: connection refused']),
  ).toEqual({
    status: 502,
    diagnosis: 'Konnectivity cannot reach 10.0.0.1:80: dial tcp 10.0.0.1:80: connection refused',
  });
  expect(await dialWith([''], { dialMs: 50 })).toMatchObject({ status: 504 });
});

test('an agent counts once, though each strategy lists it', async () => {
  const page = ['destHost"} 4', 'default"} 2'].map(
    (end) => `konnectivity_network_proxy_server_ready_backends{proxy_strategy="${end}\n`,
  );
  const adminPort = await listen(createServer((_, response) => response.end(page.join(''))));
  expect(await konnectivity({ socketPath: '', adminPort }, defaultTiming).agentCount()).toBe(2);
});
