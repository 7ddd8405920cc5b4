import { createHash } from 'node:crypto';
import { copyFileSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { create as tar } from 'tar';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { hostArchitecture } from '../../src/sandbox/host-architecture.ts';
import { eventually } from '../support/eventually.ts';
import { keepEvidenceOfFailures } from '../support/sandbox-evidence.ts';
import { Workloads } from '../support/sandbox-workloads.ts';
import { mainSandbox, Sandbox } from '../support/sandbox.ts';

const sandbox = mainSandbox();
const workloads = new Workloads(sandbox);
const scratch = (): string => mkdtempSync(join(tmpdir(), 'commands-'));

keepEvidenceOfFailures(sandbox);
beforeAll(() => workloads.createNamespace());
afterAll(() => workloads.deleteNamespace());

/** An archive as `docker save` writes it, of an image that prints `greeting`. */
function savedImage(greeting: string): string {
  const folder = scratch();
  copyFileSync(sandbox.tool('busybox'), join(folder, 'echo'));
  tar({ sync: true, cwd: folder, file: join(folder, 'layer.tar') }, ['echo']);
  const digest = createHash('sha256')
    .update(readFileSync(join(folder, 'layer.tar')))
    .digest('hex');
  const files = {
    'config.json': {
      architecture: hostArchitecture,
      os: 'linux',
      config: { Cmd: ['/echo', greeting] },
      rootfs: { type: 'layers', diff_ids: [`sha256:${digest}`] },
    },
    'manifest.json': [{ Config: 'config.json', RepoTags: ['example.test/greeter:1'], Layers: ['layer.tar'] }],
  };
  for (const [name, json] of Object.entries(files)) writeFileSync(join(folder, name), JSON.stringify(json));
  tar({ sync: true, cwd: folder, file: join(folder, 'image.tar') }, [...Object.keys(files), 'layer.tar']);
  return join(folder, 'image.tar');
}

test('dev up on a running sandbox restarts nothing, even twice at once', async () => {
  const observe = async (): Promise<unknown> => [
    sandbox.pid('router'),
    sandbox.pid({ node: 'node-1' }),
    await sandbox.kubectl(['get', 'pods', '--namespace=kube-system', '--output=jsonpath={..containerID}']),
  ];
  const before = await observe();
  await Promise.all([sandbox.hypershift(['dev', 'up']), sandbox.hypershift(['dev', 'up'])]);
  expect(await observe()).toEqual(before);
});

test('dev env gives a shell kubectl and hypershift, and no other program', async () => {
  const script = `${await sandbox.hypershift(['dev', 'env'])} ls "\${PATH%%:*}" && hypershift dev status`;
  const output = await sandbox.onHost(['sh', '-c', script], { kubeconfig: '' });
  expect(output).toMatch(/^hypershift\nkubectl\nSandbox: +running/);
  expect(output).toMatch(/^node-1 +Ready +zone-a/m);
});

test('a pod runs an image that was loaded under a name on any registry', async () => {
  const image = `registry.example.test/team/${workloads.namespace}:v1`;
  const loaded = await sandbox.hypershift(['dev', 'load-image', savedImage('hello'), '--name', image]);
  expect(loaded).toContain(image);
  await workloads.kubectl('run', 'greeter', `--image=${image}`, '--restart=Never');
  await eventually(async () => expect(await workloads.kubectl('logs', 'greeter')).toBe('hello\n'), 60_000);
});

test("a folder that is not a sandbox's is neither taken over nor deleted", async () => {
  const other = new Sandbox(scratch());
  mkdirSync(join(other.home, 'bin'));
  await expect(other.hypershift(['dev', 'up'])).rejects.toThrow("bin exists and is not a sandbox's");
  await expect(other.hypershift(['dev', 'down'])).rejects.toThrow('nothing was deleted');
  await expect(other.hypershift(['dev', 'status'])).rejects.toThrow('there is no sandbox');
  expect(readdirSync(other.home)).toEqual(['bin']);
});

test.each(['0', '-1', '1.5', 'two', '1000'])('--nodes %s is refused', async (count) => {
  await expect(sandbox.hypershift(['dev', 'up', `--nodes=${count}`])).rejects.toThrow('Give a whole number');
});
