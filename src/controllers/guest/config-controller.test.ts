import { EventEmitter } from 'node:events';
import { createServer } from 'node:http';
import { expect, test } from 'vitest';
import { capturedLog } from '../../../test/support/captured-log.ts';
import { listen, testController } from '../../../test/support/loopback.ts';
import { guestConfigController } from './config-controller.ts';
import { Guests } from './guests.ts';

test.each([
  ['is repeated while the cluster runs', 'Starting', { outcome: 'fulfilled', requests: 2 }],
  ['is dropped once it has stopped, or would wake it', 'Stopped', { outcome: 'rejected', requests: 1 }],
])('a request that the API server puts off %s', async (_, mode, expected) => {
  const { log } = capturedLog();
  const guests = new Guests(log, testController().signal);
  const changes = new EventEmitter();
  const quiet = { onChange() {}, onLaterChange() {} };
  const controlPlanes = { onChange: (listener) => changes.on('change', listener) };
  // It is not run, as if the round that made the request still held the cluster's key.
  guestConfigController({
    log,
    guests,
    caches: { controlPlanes, namespaces: quiet, secrets: quiet, services: quiet },
  });

  let requests = 0;
  const server = createServer(({ url }, response) => {
    if (url !== '/version') return;
    if (++requests > 1) return void response.end('{}');
    response.writeHead(429, { 'retry-after': '0' }).end();
    changes.emit('change', { metadata: { namespace: 'dev' }, status: { state: { run: { mode } } } });
  });
  const { client } = guests.open('dev', { server: `http://127.0.0.1:${await listen(server)}` });
  const [{ status }] = await Promise.allSettled([client.request({ path: '/version' })]);
  expect({ outcome: status, requests }).toEqual(expected);
});
