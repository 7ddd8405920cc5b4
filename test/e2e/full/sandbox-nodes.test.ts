// A second sandbox beside the suite's own, from its first start to its removal.
import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { keepEvidenceOfFailures } from '../../support/sandbox-evidence.ts';
import { footprintOf } from '../../support/sandbox-footprint.ts';
import { webPod, webService, Workloads } from '../../support/sandbox-workloads.ts';
import { extraSandboxHome, mainSandbox, Sandbox } from '../../support/sandbox.ts';

// Longer than the path of a Unix socket may be, and awkward for shells and for config files.
const sandbox = new Sandbox(extraSandboxHome(`it's "$a" ${'long-'.repeat(25)}home`));
const workloads = new Workloads(sandbox);
const links = (): Promise<string> => mainSandbox().onHost([mainSandbox().tool('ip'), '-brief', 'link']);
let linksBefore: string;

keepEvidenceOfFailures(sandbox);
beforeAll(async () => {
  linksBefore = await links();
  await Promise.all([sandbox.hypershift(['dev', 'up']), sandbox.hypershift(['dev', 'up'])]);
  await workloads.createNamespace();
});
afterAll(() => sandbox.hypershift(['dev', 'down']));

test('it runs beside another sandbox', async () => {
  expect(sandbox.state.subnet).not.toBe(mainSandbox().state.subnet);
  const script = `${await sandbox.hypershift(['dev', 'env'])} kubectl get --raw /readyz`;
  expect(await sandbox.onHost(['sh', '-c', script], { kubeconfig: '' })).toBe('ok');
  await expect(mainSandbox().kubectl(['get', 'namespace', workloads.namespace])).rejects.toThrow('NotFound');
});

test('it grows to three nodes in three zones, and does not shrink', async () => {
  const first = sandbox.pid({ node: 'node-1' });
  await sandbox.hypershift(['dev', 'up', '--nodes=3']);
  expect(sandbox.pid({ node: 'node-1' })).toBe(first);
  const zones = await workloads.field('nodes', String.raw`..labels.topology\.kubernetes\.io/zone`);
  expect(zones).toBe('zone-a zone-b zone-c');
  await expect(sandbox.hypershift(['dev', 'up', '--nodes=2'])).rejects.toThrow('the sandbox has 3 nodes');
});

test('pods on different nodes reach each other by Service name', async () => {
  await workloads.start(
    webPod('a', { nodeName: 'node-1' }),
    webPod('c', { nodeName: 'node-3' }),
    webService('a'),
  );
  expect(await workloads.reach({ pod: 'c' }, 'a')).toBe('a');
});

test.each(['Cluster', 'Local'])(
  'a load balancer with the %s policy finds a pod on the last node',
  async (policy) => {
    const name = policy.toLowerCase();
    await workloads.start(
      webService(name, { type: 'LoadBalancer', selector: { app: 'c' }, externalTrafficPolicy: policy }),
    );
    const address = await workloads.field(`service/${name}`, '.status.loadBalancer.ingress[0].ip');
    expect(await workloads.reach('host', address)).toBe('c');
  },
);

test("dev down leaves no process, mount, link, namespace or cgroup, and keeps a file that is the user's", async () => {
  const { cache } = sandbox.state;
  const footprint = footprintOf(sandbox);
  expect(footprint.pids).toContain(sandbox.pid({ node: 'node-3' }));
  mkdirSync(join(sandbox.home, 'mine'));
  writeFileSync(join(sandbox.home, 'mine', 'notes'), '');

  expect(await sandbox.hypershift(['dev', 'down'])).toContain('kept what else is in');

  footprint.expectGone();
  expect(await links()).toBe(linksBefore);
  expect(readdirSync(sandbox.home, { recursive: true })).toEqual(['mine', 'mine/notes']);
  expect(existsSync(cache)).toBe(true);
  rmSync(sandbox.home, { recursive: true });
});
