import { afterAll, beforeAll, expect, test } from 'vitest';
import { eventually } from '../support/eventually.ts';
import { keepEvidenceOfFailures } from '../support/sandbox-evidence.ts';
import { webPod, webService, Workloads } from '../support/sandbox-workloads.ts';
import { mainSandbox } from '../support/sandbox.ts';

const sandbox = mainSandbox();
const workloads = new Workloads(sandbox);
const client = { pod: 'client' };
const lookUp = (name: string): Promise<string> =>
  workloads.kubectl('exec', 'client', '--', 'nslookup', '-type=a', name);

keepEvidenceOfFailures(sandbox);
beforeAll(async () => {
  await workloads.createNamespace();
  await workloads.start(webPod('web'), webPod('client'), webService('web', { type: 'LoadBalancer' }));
});
afterAll(() => workloads.deleteNamespace());

test('a pod reaches another by the name of its Service', async () => {
  expect(await workloads.reach(client, 'web')).toBe('web');
});

test('the host and pods reach a node port', async () => {
  const nodePort = await workloads.field('service/web', '.spec.ports[0].nodePort');
  const address = `${await workloads.field('pod/web', '.status.hostIP')}:${nodePort}`;
  expect(await workloads.reach('host', address)).toBe('web');
  expect(await workloads.reach(client, address)).toBe('web');
});

test('each load balancer has an address of its own, which goes with its Service', async () => {
  await workloads.start(webService('client', { type: 'LoadBalancer' }));
  const ingress = '.status.loadBalancer.ingress[0].ip';
  const [first, second] = [
    await workloads.field('service/web', ingress),
    await workloads.field('service/client', ingress),
  ];
  expect(await workloads.reach('host', first)).toBe('web');
  expect(await workloads.reach('host', second)).toBe('client');
  expect(await workloads.reach(client, first)).toBe('web');
  await expect(workloads.get('host', `${first}:81`)).rejects.toThrow('Connection refused');

  await workloads.kubectl('delete', 'service', 'client');
  await eventually(() => expect(workloads.get('host', second)).rejects.toThrow('No route to host'));
});

test("cluster DNS forwards other names to the sandbox's resolver, which knows only its hosts file", async () => {
  const name = `${workloads.namespace}.outside.test`;
  sandbox.addOutsideName(name, '203.0.113.7');
  await eventually(async () => expect(await lookUp(name)).toContain('203.0.113.7'), 60_000);
  await expect(lookUp('unknown.outside.test')).rejects.toThrow();
  await expect(
    sandbox.exec({ node: 'node-1' }, ['busybox', 'nslookup', 'unknown.outside.test']),
  ).rejects.toThrow('NXDOMAIN');
});
