import { randomBytes, createHash } from 'node:crypto';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import fc from 'fast-check';
import { test, expect } from 'vitest';
import { seal, unseal, BadBackup } from './envelope.ts';

const key = randomBytes(32);
const mebibyte = 1024 * 1024;
const sealed = (plain: Buffer) => buffer(seal(Readable.from([plain]), key));
const opened = (bytes: Buffer, secret = key) => buffer(unseal(Readable.from([bytes]), secret));

test.for([0, 1, mebibyte - 1, mebibyte, mebibyte + 1, 2 * mebibyte])(
  '%i bytes come back as they were',
  async (size) => {
    const plain = randomBytes(size);
    expect((await opened(await sealed(plain))).equals(plain)).toBe(true);
  },
);

test('it reads the same in whatever pieces it comes', async () => {
  const plain = randomBytes(300);
  const bytes = await sealed(plain);
  await fc.assert(
    fc.asyncProperty(fc.array(fc.nat(bytes.length)), async (places) => {
      const cuts = [0, ...places.toSorted((a, b) => a - b), bytes.length];
      const pieces = cuts.slice(1).map((end, index) => bytes.subarray(cuts[index], end));
      expect(await buffer(unseal(Readable.from(pieces), key))).toEqual(plain);
    }),
    { seed: 1 },
  );
});

test('it is refused if it is cut at any byte, if any byte is changed, or if one is added', async () => {
  const bytes = await sealed(Buffer.from('what the cluster has stored'));
  expect(bytes.includes('cluster')).toBe(false);
  for (let index = 0; index < bytes.length; index++) {
    await expect(opened(bytes.subarray(0, index))).rejects.toThrow(/is cut short|is empty/);
    const changed = Buffer.from(bytes);
    changed[index] ^= 1;
    await expect(opened(changed)).rejects.toThrow(BadBackup);
  }
  await expect(opened(Buffer.concat([bytes, Buffer.of(10)]))).rejects.toThrow('has extra data');
});

test('frames cannot be swapped or dropped, even with a checksum to match', async () => {
  const bytes = await sealed(randomBytes(2 * mebibyte + 1));
  const [start, size] = [58, 4 + mebibyte + 16];
  const [header, last] = [bytes.subarray(0, start), bytes.subarray(start + 2 * size, -32)];
  const [first, second] = [0, 1].map((index) =>
    bytes.subarray(start + index * size, start + (index + 1) * size),
  );
  const forged = (...frames) => {
    const body = Buffer.concat([header, ...frames]);
    return opened(Buffer.concat([body, createHash('sha256').update(body).digest()]));
  };
  expect((await forged(first, second, last)).length).toBe(2 * mebibyte + 1);
  await expect(forged(second, first, last)).rejects.toThrow('was altered');
  await expect(forged(first, last)).rejects.toThrow('was altered');
  first[0] |= 0x80;
  await expect(forged(first)).rejects.toThrow('was altered');
});

test('another key, another kind of file and a later format are each named', async () => {
  const bytes = await sealed(Buffer.from('data'));
  await expect(opened(bytes, randomBytes(32))).rejects.toThrow('was encrypted with another key');
  await expect(opened(Buffer.from('apiVersion: v1\n'))).rejects.toThrow('is not a HyperShift backup');
  bytes[9] = 2;
  await expect(opened(bytes)).rejects.toThrow('has format version 2, and this release reads only version 1');
});
