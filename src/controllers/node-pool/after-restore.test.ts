import { createServer } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { listen, testController } from '../../../test/support/loopback.ts';
import { labels } from '../../api/names.ts';
import { Client } from '../../kube/client.ts';
import { trimNode } from '../guest/trimming.ts';
import { forgetVanishedNodes } from './after-restore.ts';

const [before, completedAt, after] = ['01', '02', '03'].map((day) => `2026-01-${day}T00:00:00Z`);

function cachedNode(name, { creationTimestamp = before, pool = 'workers', ready = 'Unknown' } = {}) {
  return trimNode({
    metadata: { name, creationTimestamp, labels: { [labels.nodePool]: pool } },
    status: { conditions: [{ type: 'Ready', status: ready }] },
  });
}

test("after a restore, only the snapshot's dead nodes that have no Machine are removed", async () => {
  const nodes = [
    cachedNode('vanished'),
    cachedNode('has-machine'),
    cachedNode('alive', { ready: 'True' }),
    cachedNode('joined-since', { creationTimestamp: after }),
    cachedNode('of-another-pool', { pool: 'other' }),
  ];
  const deleted = [];
  const server = createServer(({ method, url }, response) => {
    if (method === 'DELETE') deleted.push(url);
    response.end('{"items":[]}');
  });
  const client = new Client({ server: `http://127.0.0.1:${await listen(server)}` });
  onTestFinished(() => client.close());
  const guests = { withNodes: () => ({ client, nodes: { list: () => nodes } }) };
  const machine = { status: { addresses: [{ type: 'Hostname', address: 'has-machine' }] } };

  await forgetVanishedNodes(
    { guests, signal: testController().signal },
    { metadata: { name: 'workers' } },
    { metadata: { namespace: 'clusters-prod' }, status: { state: { restore: { completedAt } } } },
    [{ machine }],
  );

  expect(deleted).toEqual(['/api/v1/nodes/vanished']);
});
