import { Readable } from 'node:stream';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { chunkings, forAll, refusalOf } from '../../../test/support/properties.ts';
import { readLines, readText, statusError } from './replies.ts';

const { signal } = new AbortController();
const replyOf = (chunks) => ({ status: 200, headers: {}, body: Readable.from(chunks), cancel() {} });
const streams = fc
  .string({ unit: fc.constantFrom('a', '\n', '\r', 'é', '😀'), maxLength: 30, size: 'max' })
  .chain((text) =>
    fc.record({ text: fc.constant(text), chunks: chunkings(Buffer.from(text)), limit: fc.nat(40) }),
  );

test('in whatever pieces a watch comes, it gives its whole lines up to the first that is too long', () =>
  forAll(
    streams,
    async ({ text, chunks, limit }) => {
      const lines = [];
      const refusal = await refusalOf(async () => {
        for await (const line of readLines(replyOf(chunks), limit, signal)) lines.push(line);
      });
      const sent = text.split('\n');
      const tooLong = sent.findIndex((line) => Buffer.byteLength(line) > limit);
      expect(lines).toEqual(sent.slice(0, tooLong));
      expect(refusal).toBe(tooLong < 0 ? undefined : `a line of the reply is larger than ${limit} bytes`);
    },
    300,
  ));

test('in whatever pieces a reply comes, it is whole or too large', () =>
  forAll(streams, async ({ text, chunks, limit }) => {
    expect(await readText(replyOf(chunks), limit, signal).catch(({ message }) => message)).toBe(
      Buffer.byteLength(text) > limit ? `the reply is larger than ${limit} bytes` : text,
    );
  }));

test('whatever a Status holds, its error is printable and asks for at most a minute', () => {
  const field = fc.oneof(
    fc.jsonValue({ stringUnit: 'binary-ascii', maxDepth: 1 }),
    fc.constant({ toString: 0 }),
  );
  return forAll(fc.tuple(field, field), ([message, retryAfterSeconds]) => {
    const error = statusError('list', 429, { kind: 'Status', message, details: { retryAfterSeconds } });
    expect(error.message).not.toMatch(/[^\P{Cc}\n]/u);
    expect(error.retryAfterMs ?? 0).toBeLessThanOrEqual(60_000);
  });
});

test('a wait of over a minute is cut to a minute', () => {
  expect(['59', '3600'].map((asked) => statusError('list', 429, {}, asked).retryAfterMs)).toEqual([
    59_000, 60_000,
  ]);
});
