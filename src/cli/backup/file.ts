import { randomUUID } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { access, constants, open, rename, rm, stat, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import type { Archive } from '../../backup/archive.ts';
import { magic } from '../../backup/envelope.ts';
import { backupKey } from '../../backup/key.ts';
import type { Sink } from '../../backup/take.ts';
import { withReader } from '../../kube/byte-reader.ts';
import { errorCode, messageOf } from '../../kube/errors.ts';
import { unreadable } from '../../kube/text-file.ts';

// A backup, or its key, as a local file.

const maxKeyBytes = 64 * 1024;

async function* piecesOf(path: string, end = Infinity): AsyncGenerator<Buffer> {
  try {
    yield* createReadStream(path, { highWaterMark: 1024 * 1024, end });
  } catch (error) {
    throw unreadable(path, error);
  }
}

function startOf(path: string, length: number): Promise<Buffer> {
  return withReader(piecesOf(path, length - 1), (reader) => reader.read(length));
}

export async function readKeyFile(path: string): Promise<Buffer> {
  const bytes = await startOf(path, maxKeyBytes + 1).catch((error: unknown) => {
    // The value may be the key itself.
    const mayBeKey = /^[\w+/=-]{32,}$/.test(path) && !/^\.?\/\w+\//.test(path);
    throw new Error(
      `--key-file: ${mayBeKey ? 'no such file; give the path of a file, not the key' : messageOf(error)}`,
    );
  });
  try {
    if (bytes.length > maxKeyBytes) throw new Error(`is larger than ${maxKeyBytes} bytes, so it is no key`);
    return backupKey(bytes);
  } catch (error) {
    throw new Error(`--key-file: ${path} ${messageOf(error)}`, { cause: error });
  }
}

export async function fileArchive(path: string): Promise<Archive> {
  const found = await stat(path).catch(() => undefined);
  if (found && !found.isFile() && !found.isDirectory())
    throw new Error(`${path} is not a regular file. A backup is read twice: to check it, and to restore it`);
  return { name: path, read: () => piecesOf(path) };
}

/** Refuses now what it could not write later. The file is replaced only by a whole backup. */
export async function fileSink(path: string): Promise<Sink> {
  const found = await stat(path).catch(() => undefined);
  if (found && (!found.isFile() || (found.size > 0 && !(await startOf(path, magic.length)).equals(magic))))
    throw new Error(`--file: ${path} exists and is not a backup. Choose another name`);
  await access(dirname(path), constants.W_OK).catch((error: unknown) => {
    throw new Error(`--file: cannot write to the folder ${dirname(path)} (${errorCode(error)})`);
  });
  return async (data) => {
    const partial = join(dirname(path), `.${randomUUID()}.partial`);
    try {
      await writeFile(partial, data, { flag: 'wx', mode: 0o600 });
      await flush(partial);
      const { size } = await stat(partial);
      await rename(partial, path);
      // Not every system can flush a folder.
      await flush(dirname(path)).catch(() => undefined);
      return { location: basename(path), bytes: size };
    } finally {
      await rm(partial, { force: true });
    }
  };
}

async function flush(path: string): Promise<void> {
  const handle = await open(path, 'r');
  await handle.sync().finally(() => handle.close());
}
