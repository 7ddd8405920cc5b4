import { randomBytes, createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { test, expect } from 'vitest';
import { sampleCluster } from '../../test/support/api-objects.ts';
import {
  chunkings,
  damagedBytes,
  damagedValue,
  forAll,
  nestedLists,
  refusalOf,
} from '../../test/support/properties.ts';
import { pack, snapshotIn, verify } from './archive.ts';
import { seal } from './envelope.ts';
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

const withoutSnapshot = { ...held, revision: undefined };

function framed(json: string, length = Buffer.byteLength(json)) {
  const start = Buffer.alloc(4);
  start.writeUInt32BE(length);
  return Buffer.concat([start, Buffer.from(json)]);
}

/** As another program that has the key might write it. */
async function refusalOfInner(bytes: Buffer) {
  const archive = archiveOf(await buffer(seal(Readable.from([bytes]), key)));
  return refusalOf(() => verify(archive, key));
}

test('any snapshot comes back, in whatever pieces etcd sends it', () => {
  const snapshots = fc
    .uint8Array({ maxLength: 100, size: 'max' })
    .map((data) => Buffer.concat([data, createHash('sha256').update(data).digest()]));
  return forAll(
    snapshots.chain(chunkings),
    async (chunks) => {
      const archive = archiveOf(await buffer(pack(held, chunks, key)));
      expect(await buffer(snapshotIn(archive, key, held))).toEqual(Buffer.concat(chunks));
    },
    30,
  );
});

test('whatever is under the encryption, it is read or refused by the name of the backup', () => {
  const plain = framed(JSON.stringify(withoutSnapshot));
  const inner = fc.oneof(
    damagedBytes(gzipSync(plain)),
    fc.nat(6).map((length) => gzipSync(plain.subarray(0, length))),
    damagedValue(JSON.parse(JSON.stringify(withoutSnapshot))).map((value) =>
      gzipSync(framed(JSON.stringify(value))),
    ),
  );
  return forAll(
    inner,
    async (bytes) => expect((await refusalOfInner(bytes)) ?? 'prod.backup ').toMatch(/^prod.backup /),
    60,
  );
});

test('objects that are too large or too deep are refused, and too deep ones are not written', async () => {
  expect(await refusalOfInner(gzipSync(framed('', (128 << 20) + 1)))).toContain('more than 134217728 bytes');
  expect(await refusalOfInner(gzipSync(framed(nestedLists(50_000))))).toContain(
    'nested more than 256 levels',
  );
  expect(() => pack({ ...held, pools: JSON.parse(nestedLists(256)) }, [], key)).toThrow(
    'nested more than 256 levels',
  );
});
