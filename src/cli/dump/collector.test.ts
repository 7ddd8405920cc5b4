import { expect, test, vi } from 'vitest';
import { folderWith, testController } from '../../../test/support/loopback.ts';
import { Collector } from './collector.ts';

test('the API server is asked to cut each log to 20,000 lines and 16 MiB', async () => {
  const pod = {
    metadata: { name: 'etcd-0', namespace: 'prod' },
    status: { containerStatuses: [{ name: 'etcd' }] },
  };
  const client = { list: async () => [pod], request: vi.fn(async () => 'a line') };
  await new Collector({ client, signal: testController().signal }, await folderWith(), String).podsWithLogs(
    {},
  );
  expect(client.request.mock.calls).toMatchObject([[{ query: { tailLines: 20_000, limitBytes: 16 << 20 } }]]);
});
