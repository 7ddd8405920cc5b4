import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { capturedLog } from '../../../test/support/captured-log.ts';
import { freePort } from '../../../test/support/daemon.ts';
import { listen, testController } from '../../../test/support/loopback.ts';
import { nestedLists } from '../../../test/support/properties.ts';
import { Dialler } from '../../kube/dialler.ts';
import { startMeter } from './server.ts';

test('a batch with an object as deep as Kubernetes stores is counted, and reaches the webhook', async () => {
  const received: string[] = [];
  const webhook = createServer((request, response) => {
    void text(request).then((body) => response.end(String(received.push(body))));
  });
  const ports = { events: await freePort(), report: await freePort() };
  await startMeter({
    ports,
    receiver: { server: `http://127.0.0.1:${await listen(webhook)}/audit` },
    dialler: new Dialler({ allow: ['127.0.0.1/32'] }),
    log: capturedLog().log,
    signal: testController().signal,
  });
  const body = `{"items":[{"user":{"username":"alice"},"requestObject":{"spec":${nestedLists(9999)}}}]}`;
  expect((await fetch(`http://127.0.0.1:${ports.events}`, { method: 'POST', body })).status).toBe(200);
  expect(received).toEqual([body]);
  expect(await (await fetch(`http://127.0.0.1:${ports.report}`)).json()).toMatchObject({ used: true });
});
