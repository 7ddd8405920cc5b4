import fc from 'fast-check';
import { expect, test } from 'vitest';
import { damagedBytes, forAll, refusalOf } from '../../test/support/properties.ts';
import { encode, Message } from './protobuf.ts';

test('integers and texts come back under their numbers', () => {
  const value = fc.oneof(fc.bigInt(0n, 2n ** 64n - 1n), fc.string({ unit: 'binary', maxLength: 200 }));
  return forAll(fc.dictionary(fc.integer({ min: 1, max: 2 ** 29 - 1 }).map(String), value), (fields) => {
    const message = new Message(encode(fields));
    for (const [number, sent] of Object.entries(fields))
      expect(typeof sent === 'string' ? message.texts(+number)[0] : message.integer(+number)).toBe(sent);
  });
});

test('any bytes are a message, or are refused as none', () => {
  const valid = encode({ 1: 2n ** 63n, 2: encode({ 1: 7n, 3: 'name' }).toString() });
  return forAll(
    fc.oneof(damagedBytes(valid), fc.uint8Array()),
    async (bytes) => {
      expect([undefined, 'the reply is cut short', 'the reply is not protobuf']).toContain(
        await refusalOf(() => new Message(Buffer.from(bytes)).messages(2)),
      );
    },
    500,
  );
});
