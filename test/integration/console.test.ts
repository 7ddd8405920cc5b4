import { writeFileSync } from 'node:fs';
import { type IncomingMessage, request } from 'node:http';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { hostedClusters } from '../../src/api/hosted-cluster.ts';
import { nodePools } from '../../src/api/node-pool.ts';
import { Client } from '../../src/kube/client.ts';
import { renderKubeconfig } from '../../src/kube/kubeconfig.ts';
import { manifest, namespaces } from '../../src/kube/resources.ts';
import { sampleCluster, samplePool } from '../support/api-objects.ts';
import { type ApiServer, startApiServer } from '../support/api-server.ts';
import { scratchPath } from '../support/backups.ts';
import { runCli } from '../support/cli.ts';
import { runConsole, type RunningConsole } from '../support/console.ts';
import { eventually } from '../support/eventually.ts';

let server: ApiServer;
let client: Client;
let running: RunningConsole;

beforeAll(async () => {
  server = await startApiServer();
  client = new Client(server.connection);
  await runCli(['install'], server.kubeconfig);
  await client.create(namespaces, manifest(namespaces, { metadata: { name: 'clusters' } }));
  await client.create(hostedClusters, sampleCluster({}, { name: 'one' }));
  running = await runConsole(server.kubeconfig);
});
afterAll(async () => {
  expect(await running?.stop()).toEqual([0, null]);
  client?.close();
  await server?.stop();
});

function send(path, { headers = {}, body, to = running } = {}): Promise<IncomingMessage> {
  const options = {
    method: body === undefined ? 'GET' : 'POST',
    headers: { authorization: `Bearer ${to.token}`, ...headers },
    agent: false,
  };
  return new Promise((resolve, reject) =>
    request(to.origin + path, options, resolve)
      .on('error', reject)
      .end(body && JSON.stringify(body)),
  );
}

async function answerTo(...args) {
  const reply = await send(...args);
  return [reply.statusCode, await text(reply)];
}

async function follow(path, options) {
  const reply = await send(path, options);
  const updates = [];
  createInterface({ input: reply })
    .on('line', (line) => updates.push(JSON.parse(line)))
    .on('error', () => undefined);
  onTestFinished(() => void reply.destroy());
  return updates;
}

test('nothing is told or done without the token, or under another host name', async () => {
  for (const [path, body] of [
    ['/api/session'],
    ['/api/fleet'],
    ['/api/clusters/clusters/one'],
    ['/api/clusters/clusters/one/delete', {}],
  ]) {
    expect((await answerTo(path, { body, headers: { authorization: 'Bearer wrong' } }))[0]).toBe(401);
    expect((await answerTo(path, { body, headers: { host: 'localhost.example.com' } }))[0]).toBe(403);
  }
  expect((await answerTo('/', { headers: { host: 'example.com' } }))[0]).toBe(403);
  expect((await answerTo('/api/clusters/clusters/one/delete'))[0]).toBe(404);
  expect(await client.list(hostedClusters)).toHaveLength(1);
});

test('bad input is refused with its cause', async () => {
  await client.create(
    nodePools,
    samplePool(
      { clusterName: 'one', replicas: undefined, autoScaling: { min: 1, max: 3 } },
      { name: 'auto' },
    ),
  );
  const form = {
    platform: 'none',
    release: '--render',
    nodes: 1,
    highlyAvailable: false,
    machineCIDR: '',
    pullSecret: '',
  };
  for (const [path, body, status, cause] of [
    ['one/scale', { pool: 'auto', replicas: -1 }, 422, 'replicas: '],
    ['one/scale', { pool: 'auto', replicas: 2 }, 422, 'the autoscaler sets'],
    ['two/scale', { pool: 'auto', replicas: 2 }, 422, 'belongs to the cluster one'],
    ['--help/sleep', {}, 400, 'The name '],
    ['two/create', form, 422, '--release-image'],
    ['two/create', { ...form, pullSecret: 'x'.repeat(300_000) }, 413, '256 KiB'],
  ] as const)
    expect(await answerTo(`/api/clusters/clusters/${path}`, { body })).toEqual([
      status,
      expect.stringContaining(cause),
    ]);
});

test('the fleet is sent whole once, and then only what changes', async () => {
  const updates = await follow('/api/fleet');
  const keys = () =>
    updates
      .map(({ value }) => [value.changed.map(({ key }) => key), value.removed])
      .filter((each) => each.flat().length > 0);
  await eventually(() => expect(keys()).toHaveLength(1));
  await client.create(hostedClusters, sampleCluster({}, { name: 'two' }));
  await eventually(() => expect(keys()).toHaveLength(2));
  await client.delete(hostedClusters, { namespace: 'clusters', name: 'two' });
  await eventually(() =>
    expect(keys()).toEqual([
      [['clusters/one'], []],
      [['clusters/two'], []],
      [[], ['clusters/two']],
    ]),
  );
});

test("it has the user's rights and no more, and shows what those allow", async () => {
  for (const command of [
    'create serviceaccount viewer',
    'create role viewer --verb=get,list,watch --resource=hostedclusters,nodepools',
    'create rolebinding viewer --role=viewer --serviceaccount=clusters:viewer',
  ])
    await server.kubectl([...command.split(' '), '-n=clusters']);
  const token = (await server.kubectl(['create', 'token', 'viewer', '-n=clusters'])).trim();
  const kubeconfig = scratchPath('viewer');
  writeFileSync(
    kubeconfig,
    renderKubeconfig([{ name: 'viewer', server: server.connection.server, ca: server.connection.ca, token }]),
  );
  const to = await runConsole(kubeconfig);
  onTestFinished(() => to.stop());

  const [fleet, one] = [
    await follow('/api/fleet', { to }),
    await follow('/api/clusters/clusters/one', { to }),
  ];
  await eventually(() =>
    expect([fleet[0], one[0]]).toMatchObject([
      { error: expect.stringContaining('--namespace') },
      { value: { pools: [{ name: 'auto' }] } },
    ]),
  );
  expect(await answerTo('/api/clusters/clusters/one/delete', { to, body: {} })).toEqual([
    422,
    expect.stringContaining('forbidden'),
  ]);
});
