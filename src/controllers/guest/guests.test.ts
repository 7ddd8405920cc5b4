import { createServer } from 'node:http';
import { expect, test } from 'vitest';
import { capturedLog } from '../../../test/support/captured-log.ts';
import { listen, testController } from '../../../test/support/loopback.ts';
import { nestedLists } from '../../../test/support/properties.ts';
import { Guests } from './guests.ts';

const nodeList = (count) =>
  JSON.stringify({
    items: Array.from({ length: count }, (_, index) => ({ metadata: { name: `node-${index}` } })),
  });

test.each([
  ['there are more than 5000 nodes', () => nodeList(5001)],
  ['the reply is larger than 33554432 bytes', () => Buffer.alloc((32 << 20) + 1, ' ')],
  ['is nested more than 10100 levels deep', () => `{"items":${nestedLists(50_000)}}`],
])("a hosted cluster's nodes are not followed when %s", async (cause, reply) => {
  const server = createServer(
    ({ url }, response) => url.startsWith('/api/v1/nodes') && response.end(reply()),
  );
  const guests = new Guests(capturedLog().log, testController().signal);
  const { nodes } = guests.open('prod', { server: `http://127.0.0.1:${await listen(server)}` });
  await expect.poll(() => String(nodes.lastError), { timeout: 20_000 }).toContain(cause);
  expect(guests.withNodes('prod')).toBeUndefined();
});
