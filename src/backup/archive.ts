import type { Transform } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { isDeepStrictEqual } from 'node:util';
import { createGunzip, createGzip } from 'node:zlib';
import { checkedSnapshot } from '../etcd/snapshot.ts';
import { ByteReader } from '../kube/byte-reader.ts';
import { errorCode } from '../kube/errors.ts';
import { nestingProblem, parseJson } from '../kube/json.ts';
import { contents, type Contents } from './contents.ts';
import { BadBackup, seal, unseal } from './envelope.ts';

// The inner layer of a backup: gzip of the length of the contents, the contents as JSON, and etcd's snapshot.

const lengthBytes = 4;
const maxContentsBytes = 128 * 1024 * 1024;
const chunkSize = 256 * 1024;

/** A backup that can be read any number of times. */
export interface Archive {
  /** Its path or URL. */
  name: string;
  read: () => AsyncIterable<Buffer>;
}

async function* through(source: AsyncIterable<Buffer>, transform: Transform): AsyncGenerator<Buffer> {
  // A failure of the source destroys the transform, and is thrown from there.
  const feeding = pipeline(source, transform);
  feeding.catch(() => undefined);
  yield* transform;
  await feeding;
}

export function pack(
  held: Contents,
  snapshot: AsyncIterable<Buffer> | Buffer[],
  key: Buffer,
): AsyncGenerator<Buffer> {
  const text = JSON.stringify(held);
  const tooDeep = nestingProblem(text);
  if (tooDeep) throw new Error(`one of its objects ${tooDeep}`);
  const json = Buffer.from(text);
  if (json.length > maxContentsBytes)
    throw new Error(`its Secrets, ConfigMaps and other objects take more than ${maxContentsBytes} bytes`);
  async function* plain(): AsyncGenerator<Buffer> {
    const length = Buffer.alloc(lengthBytes);
    length.writeUInt32BE(json.length);
    yield* [length, json];
    yield* snapshot;
  }
  return seal(through(plain(), createGzip({ level: 1, chunkSize })), key);
}

async function readContents(reader: ByteReader): Promise<Contents> {
  const start = await reader.read(lengthBytes);
  const length = start.length === lengthBytes ? start.readUInt32BE() : 0;
  if (length > maxContentsBytes) throw new BadBackup(`holds more than ${maxContentsBytes} bytes of objects`);
  const json = (await reader.read(length)).toString();
  const held = contents.safeParse(parseJson(json)).data;
  if (held) return held;
  const tooDeep = nestingProblem(json);
  throw new BadBackup(
    tooDeep ? `holds an object that ${tooDeep}` : 'holds objects that this release cannot read',
  );
}

/** Yields the contents, then the snapshot's pieces. */
async function* unpack({ name, read }: Archive, key: Buffer): AsyncGenerator<Contents | Buffer> {
  const reader = new ByteReader(through(unseal(read(), key), createGunzip({ chunkSize })));
  try {
    const held = await readContents(reader);
    yield held;
    yield* held.revision === undefined ? reader.rest() : checkedSnapshot(reader.rest());
  } catch (error) {
    if (errorCode(error)?.startsWith('Z_')) throw new BadBackup(`${name} does not hold valid gzip`);
    throw error instanceof BadBackup ? new BadBackup(`${name} ${error.message}`) : error;
  } finally {
    await reader.close();
  }
}

/** Reads a backup to its end, and returns its contents if all of it is as it was written. */
export async function verify(archive: Archive, key: Buffer): Promise<Contents> {
  let held: Contents | undefined;
  for await (const part of unpack(archive, key)) if (!Buffer.isBuffer(part)) held = part;
  return contents.parse(held);
}

/** The snapshot of a backup that has been verified. */
export async function* snapshotIn(archive: Archive, key: Buffer, verified: Contents): AsyncGenerator<Buffer> {
  for await (const part of unpack(archive, key)) {
    if (Buffer.isBuffer(part)) yield part;
    else if (!isDeepStrictEqual(part, verified))
      throw new BadBackup(`${archive.name} has changed since it was checked`);
  }
}
