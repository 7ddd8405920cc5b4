import { posix } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { createGunzip } from 'node:zlib';
import { Parser, type ReadEntry } from 'tar';
import { errorCode } from '../kube/errors.ts';
import type { Content } from './image.ts';

export interface Limits {
  /** Of all the layers that are read, as stored and as unpacked. */
  downloadMiB: number;
  unpackedMiB: number;
  /** Of all the files that are wanted. */
  filesMiB: number;
}

interface Search {
  wanted: (path: string) => boolean;
  /** No layer below the one with this file is read, which spares a base image. */
  last: string;
  limits: Limits;
}

const maxFiles = 1000;

/** Files of an image by their relative path, read from the top layer down and kept only in memory. */
export async function readFiles(layers: Content[], search: Search): Promise<Map<string, Buffer>> {
  const reader = new LayerReader(search);
  for (const layer of layers.toReversed()) {
    await reader.read(layer);
    if (reader.files.has(search.last)) break;
  }
  return reader.files;
}

class LayerReader {
  readonly files = new Map<string, Buffer>();
  readonly #search: Search;
  readonly #used = { downloadMiB: 0, unpackedMiB: 0, filesMiB: 0 };
  /** What higher layers have deleted, each with a slash at its end. The root is the empty path. */
  readonly #deleted = new Set<string>();

  constructor(search: Search) {
    this.#search = search;
  }

  async read(layer: Content): Promise<void> {
    if (layer.mediaType.endsWith('zstd')) throw new Error('it has a zstd layer. Push it with gzip');
    this.#spend('downloadMiB', layer.size, 'its layers are larger than');
    const found = new Map<string, Buffer[]>();
    const deleted: string[] = [];
    const failed = new AbortController();
    let finished = false;

    const onReadEntry = (entry: ReadEntry): void => {
      const path = posix.normalize(`/${entry.path}`).slice(1);
      const name = posix.basename(path);
      if (name.startsWith('.wh.')) {
        const folder = path.slice(0, -name.length);
        deleted.push(name === '.wh..wh..opq' ? folder : `${folder}${name.slice('.wh.'.length)}/`);
      } else if (entry.type === 'File' && this.#search.wanted(path) && !this.#isHidden(path)) {
        const chunks: Buffer[] = [];
        found.set(path, chunks);
        entry.on('data', (chunk) => chunks.push(chunk));
        this.#spend('filesMiB', entry.size, 'the files to read are larger than');
        if (this.files.size + found.size > maxFiles) throw new Error(`it has over ${maxFiles} files to read`);
      }
      entry.resume();
    };
    const parser = new Parser({ strict: true, brotli: false, zstd: false, onReadEntry });
    parser.on('eof', () => (finished = true));
    parser.on('error', (cause) =>
      failed.abort(new Error('it has a layer that is no tar archive', { cause })),
    );

    const parse = async (chunks: AsyncIterable<Uint8Array>): Promise<void> => {
      let start = Buffer.alloc(0);
      for await (const chunk of chunks) {
        this.#spend('unpackedMiB', chunk.length, 'its layers unpack to more than');
        if (start.length < 2) start = Buffer.concat([start, chunk.subarray(0, 2)]);
        // The parser would unpack it by itself, beyond any limit.
        if (start[0] === 0x1f && start[1] === 0x8b) throw new Error('it has a layer that is gzipped twice');
        // After the archive's end the parser only hoards what it is given.
        if (!finished) parser.write(Buffer.from(chunk));
        failed.signal.throwIfAborted();
      }
    };
    try {
      await (layer.mediaType.endsWith('gzip')
        ? pipeline(layer.open(), createGunzip({ chunkSize: 1 << 16 }), parse)
        : pipeline(layer.open(), parse));
    } catch (cause) {
      if (!errorCode(cause)?.startsWith('Z_')) throw cause;
      throw new Error('it has a layer that is not valid gzip', { cause });
    }
    if (!finished) parser.end();
    failed.signal.throwIfAborted();

    for (const [path, chunks] of found) this.files.set(path, Buffer.concat(chunks));
    for (const path of deleted) this.#deleted.add(path);
  }

  #isHidden(path: string): boolean {
    const parts = path.split('/');
    return (
      this.files.has(path) ||
      this.#deleted.has('') ||
      parts.some((_, end) => this.#deleted.has(`${parts.slice(0, end + 1).join('/')}/`))
    );
  }

  #spend(limit: keyof Limits, bytes: number, excess: string): void {
    this.#used[limit] += bytes / 2 ** 20;
    const most = this.#search.limits[limit];
    if (this.#used[limit] > most) throw new Error(`${excess} ${most} MiB`);
  }
}
