import { createHash, randomBytes } from 'node:crypto';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { beforeAll, beforeEach, expect, it } from 'vitest';
import { mediaTypes } from '../../src/oci/image.ts';
import { buildLayer, type Files } from '../../src/oci/layer.ts';
import { loadArchive } from '../../src/sandbox/images/load-archive.ts';
import { hostArchitecture } from '../../src/sandbox/host-architecture.ts';
import { freePort } from '../support/daemon.ts';
import { sandboxTools, startRegistry, type Registry } from '../support/registry.ts';

const { tools, missing } = await sandboxTools();
let folder: string;
let registry: Registry;

beforeEach(({ skip }) => skip(!tools, missing));
beforeAll(async () => {
  if (!tools) return undefined;
  folder = await mkdtemp(join(tmpdir(), 'archives-'));
  registry = await startRegistry(tools);
  return () => Promise.all([registry.stop(), rm(folder, { recursive: true })]);
});

const tar = async (files: Files): Promise<Buffer> => buffer(Readable.from((await buildLayer(files)).open()));
const file = (content: string | Buffer): Files[string] => ({ content, mode: 0o644 });
const json = (value: unknown): Buffer => Buffer.from(JSON.stringify(value));
const hex = (bytes: Buffer): string => createHash('sha256').update(bytes).digest('hex');

const layer = await tar({ '/app': file(randomBytes(3 << 20)) });
const configFor = (architecture: string): Buffer =>
  json({
    os: 'linux',
    architecture,
    config: {},
    rootfs: { diff_ids: Array(2).fill(`sha256:${hex(layer)}`) },
  });
const config = configFor(hostArchitecture);

function dockerArchive(RepoTags: string[] | null, changes: Files = {}): Promise<Buffer> {
  return tar({
    '/a/layer.tar': file(layer),
    '/b/layer.tar': { linkTo: '../a/layer.tar' },
    '/config.json': file(config),
    '/manifest.json': file(
      json([{ Config: 'config.json', RepoTags, Layers: ['a/layer.tar', 'b/layer.tar'] }]),
    ),
    ...changes,
  });
}

/** An index of two platforms, of which only the machine's own is present. */
function ociArchive(name: string, changes: Files = {}): Promise<Buffer> {
  const files: Files = {};
  const add = (mediaType: string, bytes: Buffer): object => {
    files[`/blobs/sha256/${hex(bytes)}`] = file(bytes);
    return { mediaType, digest: `sha256:${hex(bytes)}`, size: bytes.length };
  };
  const layers = Array(2).fill(add(`${mediaTypes.layer}+gzip`, gzipSync(layer)));
  const manifest = add(
    mediaTypes.manifest,
    json({ schemaVersion: 2, config: add(mediaTypes.config, config), layers }),
  );
  const manifests = [
    { ...manifest, digest: `sha256:${'0'.repeat(64)}`, platform: { os: 'linux', architecture: 's390x' } },
    { ...manifest, platform: { os: 'linux', architecture: hostArchitecture } },
  ];
  const index = add('application/vnd.oci.image.index.v1+json', json({ manifests }));
  const top = { manifests: [{ ...index, annotations: { 'org.opencontainers.image.ref.name': name } }] };
  return tar({ ...files, '/index.json': file(json(top)), ...changes });
}

async function load(archive: Buffer | string, name?: string, url = registry.url): Promise<string[]> {
  await writeFile(join(folder, 'image.tar'), archive);
  return loadArchive({ file: join(folder, 'image.tar'), name, registry: url });
}

it('pushes an archive from docker save under each of its names', async () => {
  const names = await load(await dockerArchive(['app:1', 'quay.io/team/app:2']));
  expect(names).toEqual(['docker.io/library/app:1', 'quay.io/team/app:2']);
  for (const name of names)
    expect((await registry.pull(name)).layers.map(hex)).toEqual([hex(layer), hex(layer)]);
});

it('pushes a gzipped archive under the name that the user gives', async () => {
  expect(await load(gzipSync(await dockerArchive(null)), 'mine')).toEqual(['docker.io/library/mine:latest']);
  expect((await registry.pull('mine')).layers).toHaveLength(2);
});

it("takes this machine's platform from an OCI archive", async () => {
  expect(await load(await ociArchive('example.test/oci:3'))).toEqual(['example.test/oci:3']);
  expect((await registry.pull('example.test/oci:3')).layers.map(hex)).toContain(hex(gzipSync(layer)));
});

const whole = await dockerArchive(['bad']);
it.each<[string, Buffer | string | Promise<Buffer>, string]>([
  ['is empty', '', 'not a whole tar archive'],
  ['is text', 'FROM busybox\n'.repeat(100), 'not a whole tar archive'],
  ['is cut short', whole.subarray(0, 2 << 20), 'not a whole tar archive'],
  ['is gzipped and cut short', gzipSync(whole).subarray(0, 2 << 20), 'not a whole tar archive'],
  ['is a file system', layer, 'Make it with `docker save`'],
  ['has no image', dockerArchive([], { '/manifest.json': file('[]') }), 'holds no image'],
  ['has no name', dockerArchive(null), 'give it one with --name'],
  ['has only a tag', ociArchive('latest'), 'give it one with --name'],
  ['has a bad name', dockerArchive(['bad', '../v2']), 'is not an image name'],
  ["has a stand-in's name", dockerArchive(['bad', 'busybox']), 'would replace busybox'],
  ["has a stand-in's path", dockerArchive(['bad', 'a.test/kube-proxy:v1.34.3']), 'would replace'],
  ['has broken JSON', dockerArchive([], { '/manifest.json': file('[{') }), 'manifest.json is malformed'],
  ['has a changed layer', dockerArchive(['bad'], { '/a/layer.tar': file('x') }), 'a/layer.tar is damaged'],
  [
    'has a changed blob',
    ociArchive('bad:latest', { [`/blobs/sha256/${hex(config)}`]: file('{}') }),
    'is damaged',
  ],
  [
    'links outside itself',
    dockerArchive(['bad'], { '/b/layer.tar': { linkTo: '../../x' } }),
    'does not hold it',
  ],
  [
    'is for another machine',
    dockerArchive(['bad'], { '/config.json': file(configFor('s390x')) }),
    '--platform',
  ],
])('refuses an archive that %s, and pushes nothing', async (_, archive, cause) => {
  await expect(load(await archive)).rejects.toThrow(cause);
  await expect(registry.pull('bad')).rejects.toThrow('404');
});

it('names a missing file, a folder and a registry that is not running', async () => {
  const options = { registry: registry.url };
  await expect(loadArchive({ ...options, file: join(folder, 'absent') })).rejects.toThrow(
    'absent: there is no such file',
  );
  await expect(loadArchive({ ...options, file: folder })).rejects.toThrow('it is a folder');
  const stopped = `127.0.0.1:${await freePort()}`;
  await expect(load(whole, undefined, `http://${stopped}`)).rejects.toThrow(
    `to the registry at ${stopped}: cannot reach`,
  );
});
