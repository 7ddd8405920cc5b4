import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { capturedLog } from '../../../test/support/captured-log.ts';
import { listen, testController } from '../../../test/support/loopback.ts';
import { nestedLists } from '../../../test/support/properties.ts';
import { Client } from '../../kube/client.ts';
import { resource } from '../../kube/resources.ts';
import { KeptKind } from './kept-kind.ts';

const widgets = resource('example.com/v1', 'Widget', 'widgets', 'Cluster');
const wanted = { apiVersion: 'example.com/v1', kind: 'Widget', metadata: { name: 'a' }, spec: { size: 1 } };

test.each([3000, 10_000])(
  'an object with a foreign field %i levels deep is repaired once, and left',
  async (levels) => {
    const stored = (object, resourceVersion) =>
      JSON.stringify({
        ...object,
        metadata: { ...object.metadata, resourceVersion },
        foreign: 'DEEP',
      }).replace('"DEEP"', nestedLists(levels));
    let live = stored({ ...wanted, spec: { size: 2 } }, '1');
    const calls = [];
    const server = createServer((request, response) => {
      const { pathname, searchParams } = new URL(request.url, 'http://localhost');
      if (searchParams.has('watch')) return response.flushHeaders();
      if (pathname.endsWith('/widgets'))
        return response.end(`{"metadata":{"resourceVersion":"1"},"items":[${live}]}`);
      calls.push(request.method);
      void text(request).then((body) => {
        if (body) live = stored(JSON.parse(body), '2');
        response.end(live);
      });
    });
    const client = new Client({ server: `http://127.0.0.1:${await listen(server)}` });
    onTestFinished(() => client.close());
    const { signal } = testController();
    const kept = new KeptKind(widgets, {
      client,
      log: capturedLog().log,
      signal,
      manager: 'test',
      onChange() {},
    });

    await kept.waitForSync(signal);
    await kept.keep(wanted, signal);
    await kept.keep(wanted, signal);

    expect(calls).toEqual(['GET', 'PATCH']);
  },
);
