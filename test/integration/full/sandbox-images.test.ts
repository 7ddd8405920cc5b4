import { execFile, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, beforeEach, describe, expect, it, onTestFinished } from 'vitest';
import { defaultOwnImage } from '../../../src/release/own-image.ts';
import { defaultRelease, releases, resolveRelease } from '../../../src/release/releases.ts';
import { publishImages } from '../../../src/sandbox/images/publish.ts';
import { cacheFolder } from '../../../src/sandbox/tools/folders.ts';
import { eventually } from '../../support/eventually.ts';
import { sandboxTools, startRegistry, type Registry } from '../../support/registry.ts';

const { tools, missing } = await sandboxTools();
const { images } = resolveRelease(defaultRelease);
const isRoot = process.getuid?.() === 0;
const asUser = isRoot ? ['--setuid=12345', '--setgid=12345'] : ['--map-root-user'];
const canChroot = spawnSync('unshare', [...asUser, '--pid', '--fork', '--root=/', 'true']).status === 0;

let folder: string;
let registry: Registry;
let publish: (cache?: string) => Promise<string[]>;

beforeEach(({ skip }) => skip(!tools, missing));
beforeAll(async () => {
  if (!tools) return;
  folder = await mkdtemp(join(tmpdir(), 'images-'));
  await mkdir(join(folder, 'image'));
  await writeFile(join(folder, 'image/operator.mjs'), 'console.log("first")');
  registry = await startRegistry(tools);
  publish = async (cache = cacheFolder()) => {
    const lines: string[] = [];
    const report = (line: string): void => void lines.push(line);
    await publishImages({ tools, cache, distFolder: folder, registry: registry.url, report });
    return lines;
  };
  await publish();
});
afterAll(async () => {
  if (!tools) return;
  await registry.stop();
  await rm(folder, { recursive: true });
});

/** Pulls and unpacks an image, and returns how to start `unshare` in it with the image's own settings. */
async function unpack(name: string): Promise<{ root: string; args: string[]; entrypoint: string[] }> {
  const root = join(await mkdtemp(join(folder, 'pulled-')), 'root');
  await mkdir(root);
  onTestFinished(() => rm(root, { recursive: true }));
  const { config, layers } = await registry.pull(name);
  for (const input of layers) expect(spawnSync('tar', ['-xpf', '-', '-C', root], { input }).status).toBe(0);
  const args = [...(config.Env ?? []), 'unshare', ...asUser, '--pid', '--kill-child', `--root=${root}`];
  return { root, args: ['-i', ...args], entrypoint: config.Entrypoint ?? [] };
}

async function run(image: { args: string[] }, ...command: string[]): Promise<string> {
  return (await promisify(execFile)('env', [...image.args, ...command])).stdout;
}

describe('in its own image, as an arbitrary user', () => {
  beforeEach(({ skip }) => skip(!canChroot, 'needs root or user namespaces'));

  for (const release of releases) {
    it.each(['kube-apiserver', 'kube-controller-manager', 'kube-scheduler', 'kube-proxy'] as const)(
      `%s ${release.version} runs, and has no shell`,
      async (name) => {
        const image = await unpack(release.images[name]);
        expect(await run(image, `/usr/local/bin/${name}`, '--version')).toContain(`v${release.version}`);
        expect(existsSync(join(image.root, 'bin/sh'))).toBe(false);
        if (name === 'kube-proxy') expect(await run(image, 'nft', '--version')).toContain('nftables');
      },
    );
  }

  it.each([
    ['etcd', ['/usr/local/bin/etcd', '--version'], 'etcd Version: 3.5'],
    ['coredns', ['-version'], 'CoreDNS-'],
    ['haproxy', ['/usr/local/sbin/haproxy', '-v'], 'HAProxy version'],
  ] as const)('%s runs', async (name, command, expected) => {
    const image = await unpack(images[name]);
    expect(await run(image, ...image.entrypoint, ...command)).toContain(expected);
  });

  it('busybox has its applets, a passwd and a /tmp to write in', async () => {
    const script = 'id -un nobody > /tmp/name && cat /tmp/name';
    expect(await run(await unpack('busybox'), 'sh', '-c', script)).toBe('nobody\n');
  });

  it('our programs run, and find ip and nft', async () => {
    const image = await unpack(defaultOwnImage);
    expect(await run(image, 'node', '/opt/hypershift/operator.mjs')).toBe('first\n');
    expect(await run(image, 'ip', '-V')).toContain('iproute2');
    expect(await run(image, 'nft', '--version')).toContain('nftables');
  });

  it('pause waits as process 1, and exits cleanly on SIGTERM', async () => {
    const image = await unpack(images.pause);
    const parent = spawn('env', [...image.args, ...image.entrypoint]);
    onTestFinished(() => void parent.kill('SIGKILL'));
    const exited = once(parent, 'exit');
    const pid = await eventually(async () => {
      const child = Number(await readFile(`/proc/${parent.pid}/task/${parent.pid}/children`, 'utf8'));
      expect(await readFile(`/proc/${child}/stat`, 'utf8')).toContain('(pause) S');
      return child;
    });
    process.kill(pid, 'SIGTERM');
    expect(await exited).toEqual([0, null]);
  });
});

it('builds the same images from an empty cache, and so publishes nothing again', async () => {
  expect(await publish(join(folder, 'empty-cache'))).toEqual([]);
});

it('replaces only the top layer of our image when our programs change', async () => {
  const before = await registry.pull(defaultOwnImage);
  await writeFile(join(folder, 'image/another.mjs'), '');
  expect(await publish()).toEqual([expect.stringMatching(/^Published 1 of/)]);
  const after = await registry.pull(defaultOwnImage);
  expect(after.layers.map((layer, index) => before.layers[index]?.equals(layer))).toEqual([
    true,
    true,
    true,
    false,
  ]);
});
