import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { posix } from 'node:path';
import { Header, Pax, type HeaderData } from 'tar';
import { measure, mediaTypes, type Content, type Measure } from './image.ts';

export type Entry =
  | { copyOf: string; mode: number }
  | { content: string | Uint8Array; mode: number }
  | { blob: Content; mode: number }
  | { linkTo: string }
  | { folder: true; mode: number };

/** Entries by their absolute path in the image. Parent folders are implied. */
export type Files = Record<string, Entry>;

const blockSize = 512;

/**
 * An uncompressed layer whose bytes depend only on paths, modes and contents. It is never stored:
 * it is made again from `files` whenever it is read. Pass its measure, if known, to skip reading it now.
 */
export async function buildLayer(files: Files, known?: Measure): Promise<Content> {
  const { digest, size } = known ?? (await measure(tarOf(files)));
  return { mediaType: mediaTypes.layer, digest, size, open: () => tarOf(files) };
}

export async function* tarOf(files: Files): AsyncGenerator<Uint8Array> {
  const entries = new Map(Object.entries(files));
  // A Map's iterator also visits what is added meanwhile, so this reaches every ancestor.
  for (const path of entries.keys()) {
    if (!posix.isAbsolute(path)) throw new Error(`the path ${path} in a layer must be absolute`);
    const parent = posix.dirname(path);
    if (parent !== '/' && !entries.has(parent)) entries.set(parent, { folder: true, mode: 0o755 });
  }

  for (const [absolute, entry] of [...entries].toSorted(([a], [b]) => (a < b ? -1 : 1))) {
    const path = absolute.slice(1);
    if ('folder' in entry) {
      yield header({ path: `${path}/`, type: 'Directory', mode: entry.mode });
    } else if ('linkTo' in entry) {
      yield header({ path, type: 'SymbolicLink', mode: 0o777, linkpath: entry.linkTo });
    } else {
      const { size, chunks } = await bytesOf(entry);
      yield header({ path, type: 'File', mode: entry.mode, size });
      yield* chunks;
      yield Buffer.alloc((blockSize - (size % blockSize)) % blockSize);
    }
  }
  yield Buffer.alloc(2 * blockSize);
}

async function bytesOf(
  entry: Exclude<Entry, { folder: true } | { linkTo: string }>,
): Promise<{ size: number; chunks: ReturnType<Content['open']> }> {
  if ('blob' in entry) return { size: entry.blob.size, chunks: entry.blob.open() };
  if ('content' in entry)
    return { size: Buffer.byteLength(entry.content), chunks: [Buffer.from(entry.content)] };
  return {
    size: (await stat(entry.copyOf)).size,
    chunks: createReadStream(entry.copyOf, { highWaterMark: 1 << 20 }),
  };
}

function header(data: HeaderData): Buffer {
  const block = Buffer.alloc(blockSize);
  const needsPax = new Header({ uid: 0, gid: 0, size: 0, mtime: new Date(0), ...data }).encode(block);
  if (!needsPax) return block;
  return Buffer.concat([new Pax({ path: data.path, linkpath: data.linkpath }).encode(), block]);
}
