import { randomBytes, createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { test, expect } from 'vitest';
import { sampleCluster } from '../../test/support/api-objects.ts';
import { pack, snapshotIn, verify } from './archive.ts';
import { backupKey } from './key.ts';

const key = randomBytes(32);
const held = {
  takenAt: '2026-01-02T03:04:05Z',
  revision: 7,
  cluster: sampleCluster({}, { name: 'prod', namespace: 'clusters' }),
  record: {},
  pools: [],
  referenced: [],
  controlPlane: [],
  machinery: [],
};
const database = randomBytes(3_000_000);
const snapshot = Buffer.concat([database, createHash('sha256').update(database).digest()]);
const archiveOf = (bytes: Buffer) => ({ name: 'prod.backup', read: () => Readable.from([bytes]) });
const packed = async (what = held, data = snapshot) => archiveOf(await buffer(pack(what, [data], key)));

test('the objects and the snapshot come back', async () => {
  const archive = await packed();
  const verified = await verify(archive, key);
  expect(verified).toEqual(held);
  expect((await buffer(snapshotIn(archive, key, verified))).equals(snapshot)).toBe(true);
});

test('damage at the very end is found by the check, which names the backup', async () => {
  const bytes = await buffer((await packed()).read());
  await expect(verify(archiveOf(bytes.subarray(0, -1)), key)).rejects.toThrow('prod.backup is cut short');
});

test("a snapshot that fails etcd's own checksum is refused", async () => {
  await expect(verify(await packed(held, snapshot.subarray(1)), key)).rejects.toThrow('is not a snapshot');
});

test('a backup that was swapped after its check gives no snapshot', async () => {
  const other = await packed({ ...held, revision: 8 });
  await expect(buffer(snapshotIn(other, key, held))).rejects.toThrow('has changed since it was checked');
});

test('a snapshot that fails half way fails the backup', async () => {
  async function* failing() {
    yield database;
    throw new Error('etcd went away');
  }
  await expect(buffer(pack(held, failing(), key))).rejects.toThrow('etcd went away');
});

test('a backup that a real cluster gave in version 1 still opens', async () => {
  const stored = (name) => readFileSync(new URL(`testdata/version-1.${name}`, import.meta.url));
  const [archive, secret] = [archiveOf(stored('backup')), backupKey(stored('key'))];
  const verified = await verify(archive, secret);
  expect([verified.cluster.metadata.name, verified.pools.length]).toEqual(['two', 1]);
  expect(verified.controlPlane.map(({ metadata }) => metadata.name)).toContain('root-ca');
  expect(
    (await buffer(snapshotIn(archive, secret, verified))).includes('/registry/secrets/default/launch'),
  ).toBe(true);
});
