import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith } from '../../test/support/loopback.ts';
import { decodeText, readTextFile } from './text-file.ts';

const saved = '\uFEFFcafé\r\nbar\r\n';

test.each([
  ['UTF-8', Buffer.from(saved)],
  ['UTF-16LE', Buffer.from(saved, 'utf16le')],
  ['UTF-16BE', Buffer.from(saved, 'utf16le').swap16()],
])('%s with a byte order mark and CRLF reads as clean text', async (_, file) => {
  expect(await readTextFile(join(await folderWith({ file }), 'file'))).toBe('café\nbar\n');
});

test('decoding UTF-16BE leaves the bytes as they were', () => {
  const bytes = Buffer.from(saved, 'utf16le').swap16();
  const before = Buffer.from(bytes);
  expect(decodeText(bytes)).toBe(saved);
  expect(bytes).toEqual(before);
});

test('a failure names the file and the cause', async () => {
  const folder = await folderWith({ five: '12345', binary: 'a\0b' });
  await expect(readTextFile(join(folder, 'absent'))).rejects.toThrow(`${folder}/absent: no such file`);
  await expect(readTextFile(folder)).rejects.toThrow('it is a folder');
  await expect(readTextFile(join(folder, 'binary'))).rejects.toThrow('it is not text');
  await expect(readTextFile(join(folder, 'five'), 4)).rejects.toThrow('larger than 4 bytes');
  expect(await readTextFile(join(folder, 'five'), 5)).toBe('12345');
});

test('a file of over 16 MiB is refused', async () => {
  const folder = await folderWith({ file: Buffer.alloc((16 << 20) + 1, 'a') });
  await expect(readTextFile(join(folder, 'file'))).rejects.toThrow('larger than 16777216 bytes');
});
