// One API server that gains an IPv6 range for Services, as that of a cluster whose second range was once ignored does.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { publishedObjects } from '../../src/control-plane/published-objects.ts';
import { publishedServices } from '../../src/control-plane/publishing.ts';
import { Client } from '../../src/kube/client.ts';
import { services } from '../../src/kube/resources.ts';
import { sampleCluster } from '../support/api-objects.ts';
import { startApiServer, type ApiServer } from '../support/api-server.ts';
import { eventually } from '../support/eventually.ts';

const extraArgs: string[] = [];
let server: ApiServer;
let client: Client;

beforeAll(async () => {
  server = await startApiServer({ extraArgs });
  client = new Client(server.connection);
});
afterAll(async () => {
  client?.close();
  await server?.stop();
});

async function publish(name, spec = {}) {
  const service = publishedObjects({ spec: sampleCluster().spec, state: {} })
    .map(({ object }) => object)
    .find(({ metadata }) => metadata.name === publishedServices[name].name);
  const metadata = { ...service.metadata, namespace: 'default' };
  return (await client.apply(services, { ...service, metadata, spec: { ...service.spec, ...spec } })).spec;
}

test('a published Service has every family of its cluster, and keeps its address and port when it gains one', async () => {
  expect((await publish('Ignition')).ipFamilies).toEqual(['IPv4']);
  const before = await publish('APIServer', { ipFamilyPolicy: undefined });

  const first = await server.kubectl(['get', 'servicecidr/kubernetes', '-o=jsonpath={.spec.cidrs[0]}']);
  extraArgs.push(`--service-cluster-ip-range=${first},fd02::/112`);
  await server.restart();

  const after = await eventually(() => publish('APIServer'));
  expect(after.clusterIPs).toEqual([before.clusterIP, expect.stringMatching(/^fd02::/)]);
  expect(after.ports).toEqual(before.ports);
});
