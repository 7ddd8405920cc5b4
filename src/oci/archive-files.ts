import { createReadStream, createWriteStream } from 'node:fs';
import { open, readFile } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { Parser, type ReadEntry } from 'tar';
import type * as z from 'zod';
import { measure, type Content } from './image.ts';

const maxJsonBytes = 8 << 20;

/** The files of a tar, spooled under numbers. No name from the archive ever becomes a path on disk. */
export class ArchiveFiles {
  readonly #spooled = new Map<string, string>();
  readonly #links = new Map<string, string>();

  /** Reads `file` once, in order, so it may be a pipe. It may be gzipped. */
  static async spool(file: string, scratch: string, signal?: AbortSignal): Promise<ArchiveFiles> {
    const files = new ArchiveFiles();
    const input = createReadStream(file, { highWaterMark: 1 << 20, signal });
    const failure = new AbortController();
    const writes: Promise<void>[] = [];
    const fail = (error: unknown): void => failure.abort(error);

    const onReadEntry = (entry: ReadEntry): void => {
      const name = posix.normalize(entry.path);
      if (entry.type === 'File') {
        const path = join(scratch, String(writes.length));
        files.#spooled.set(name, path);
        writes.push(pipeline(entry, createWriteStream(path), { signal: failure.signal }).catch(fail));
        return;
      }
      // Docker stores a layer that occurs twice as a link to the first.
      const base = entry.type === 'SymbolicLink' ? posix.dirname(name) : '.';
      if (entry.linkpath) files.#links.set(name, posix.join(base, entry.linkpath));
      entry.resume();
    };

    await new Promise((resolve) => {
      failure.signal.addEventListener('abort', resolve);
      const parser = new Parser({ strict: true, onReadEntry });
      parser.on('end', resolve).on('error', (cause: Error) => {
        fail(new Error(`it is not a whole tar archive (${cause.message})`, { cause }));
      });
      input.on('error', fail).pipe(parser);
    });
    input.destroy();
    await Promise.all(writes);
    failure.signal.throwIfAborted();
    return files;
  }

  has(name: string): boolean {
    return this.#spooled.has(name);
  }

  async json<T>(name: string, schema: z.ZodType<T>): Promise<T> {
    const { size } = await this.content(name, '');
    if (size > maxJsonBytes) throw new Error(`its ${name} is too large to be JSON about an image`);
    const text = await readFile(this.#pathOf(name), 'utf8');
    try {
      return schema.parse(JSON.parse(text));
    } catch (cause) {
      throw new Error(`its ${name} is malformed`, { cause });
    }
  }

  /** A file whose name is a digest is checked against it. */
  async content(name: string, mediaType: string): Promise<Content> {
    const path = this.#pathOf(name);
    const read = (): AsyncIterable<Uint8Array> => createReadStream(path, { highWaterMark: 1 << 20 });
    const { digest, size } = await measure(read());
    const claimed = /^blobs\/sha256\/([\da-f]{64})$/.exec(name)?.[1];
    if (claimed && digest !== `sha256:${claimed}`) throw new Error(`its ${name} is damaged`);
    return { mediaType, digest, size, open: read };
  }

  async compression(name: string): Promise<'gzip' | 'zstd' | undefined> {
    const handle = await open(this.#pathOf(name));
    const { buffer } = await handle.read(Buffer.alloc(4), 0, 4, 0).finally(() => handle.close());
    if (buffer.readUInt16BE() === 0x1f8b) return 'gzip';
    return buffer.readUInt32BE() === 0x28b52ffd ? 'zstd' : undefined;
  }

  #pathOf(name: string): string {
    const normal = posix.normalize(name);
    const path = this.#spooled.get(this.#links.get(normal) ?? normal);
    if (!path) throw new Error(`it refers to ${name} but does not hold it`);
    return path;
  }
}
