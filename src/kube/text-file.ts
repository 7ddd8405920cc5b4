import { createReadStream } from 'node:fs';
import { errorCode, messageOf } from './errors.ts';

const causes: Record<string, string> = {
  ENOENT: 'no such file',
  ENOTDIR: 'no such file',
  EISDIR: 'it is a folder, not a file',
  EACCES: 'permission denied',
};

export function unreadable(path: string, error: unknown): Error {
  return new Error(`cannot read ${path}: ${causes[errorCode(error) ?? ''] ?? messageOf(error)}`, {
    cause: error,
  });
}

/** Drops a byte order mark and makes every line end with LF. */
export function cleanText(text: string): string {
  return text.replace(/^\uFEFF+/, '').replaceAll(/\r\r\n|\r\n?/g, '\n');
}

/** UTF-8, or the UTF-16 that Windows PowerShell's ">" writes. */
export function decodeText(bytes: Buffer): string {
  const pairs = bytes.subarray(0, bytes.length - (bytes.length % 2));
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return pairs.toString('utf16le');
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return Buffer.from(pairs).swap16().toString('utf16le');
  return bytes.toString('utf8');
}

/** Reads a file that a person may have saved. A failure keeps the system's error as its `cause`. */
export async function readTextFile(path: string, maxBytes: number = 16 * 1024 * 1024): Promise<string> {
  const chunks: Buffer[] = [];
  try {
    // A stream, because a pipe such as <(command) has no size to check beforehand.
    for await (const chunk of createReadStream(path, { end: maxBytes })) chunks.push(chunk);
  } catch (error) {
    throw unreadable(path, error);
  }
  const bytes = Buffer.concat(chunks);
  if (bytes.length > maxBytes) throw new Error(`cannot read ${path}: it is larger than ${maxBytes} bytes`);
  const text = decodeText(bytes);
  if (text.includes('\0')) throw new Error(`cannot read ${path}: it is not text; save it as UTF-8`);
  return cleanText(text);
}
