import { test, expect } from 'vitest';
import { backupKey } from './key.ts';

const text = 'c2VjcmV0IG9mIGEgdGVzdCwgYW5kIG9mIG5vdGhpbmcgZWxzZQ==';

test.for([
  Buffer.from(`${text}\n`),
  Buffer.from(`\uFEFF${text}\r\n\r\n`),
  Buffer.from(`\uFEFF${text}\r\n`, 'utf16le'),
])('a key that is text is the same however it was saved: %#', (bytes) => {
  expect(backupKey(bytes).toString()).toBe(text);
});

test('a binary key keeps every byte, also those that look like white space or a byte order mark', () => {
  for (const start of [[0x20], [0xff, 0xfe], [0xfe, 0xff], [0xef, 0xbb, 0xbf]]) {
    const bytes = Buffer.of(...start, ...Array(32).fill(0x81), 0x0d, 0x0a);
    expect(backupKey(Buffer.from(bytes))).toEqual(bytes);
  }
});

test('a short key is refused without being shown', () => {
  expect(() => backupKey(Buffer.from('hunter2\n'))).toThrow(/^has 7 bytes, and a key needs at least 32/);
});
