import { createHash } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { chmod, link, lstat } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { extract } from 'tar';
import { fetchPublished, mirrored } from '../../kube/published-file.ts';
import type { Job, ReleaseFile } from './tool.ts';

/** Nothing is unpacked or made executable before its checksum has matched. */
export async function installFromDownload(release: ReleaseFile, job: Job): Promise<void> {
  const url = mirrored(release.url, job.env);
  const { checksum, member } = release;
  const sum = 'sum' in checksum ? checksum.sum : await publishedSum(url, checksum.file, job.signal);
  const file = join(job.scratch, 'download');
  await save(url, file, sum, job.signal);

  if (member) {
    const wanted = new Set(job.programs.map(member));
    await extract({
      file,
      cwd: job.scratch,
      strict: true,
      preserveOwner: false,
      filter: (path) => wanted.has(posix.normalize(path)),
    });
  }
  for (const program of job.programs) {
    const source = member ? join(job.scratch, member(program)) : file;
    const found = await lstat(source).catch(() => undefined);
    if (!found?.isFile()) throw new Error(`${url.href} does not hold the program ${program}`);
    await chmod(source, 0o755);
    await link(source, join(job.folder, 'bin', program));
  }
}

/** Reads a file that holds either a bare sum or `sha256sum` lines. */
async function publishedSum(download: URL, checksumFile: string, signal: AbortSignal): Promise<string> {
  const url = new URL(checksumFile, download);
  const name = posix.basename(download.pathname);
  const text = await (await fetchPublished(url, signal)).text();
  for (const line of text.split('\n')) {
    const [, sum, file] = /^([\da-f]{64}|[\da-f]{128})(?:\s+\*?(\S+))?$/.exec(line.trim()) ?? [];
    if (sum && (file === undefined || posix.basename(file) === name)) return sum;
  }
  throw new Error(`${url.href} has no checksum for ${name}`);
}

async function save(url: URL, file: string, expected: string, signal: AbortSignal): Promise<void> {
  const { body } = await fetchPublished(url, signal);
  const hash = createHash(expected.length === 128 ? 'sha512' : 'sha256');
  async function* hashed(): AsyncGenerator<Uint8Array> {
    try {
      for await (const chunk of body ?? []) {
        hash.update(chunk);
        yield chunk;
      }
    } catch (cause) {
      signal.throwIfAborted();
      throw new Error(`the download of ${url.href} was cut short. Try again.`, { cause });
    }
  }
  await pipeline(hashed, createWriteStream(file));
  const actual = hash.digest('hex');
  if (actual !== expected) {
    throw new Error(`${url.href} has the checksum ${actual}, not ${expected}. The file was discarded.`);
  }
}
