// What the property tests of parsers share.
import fc from 'fast-check';
import { expect } from 'vitest';

/** Checks a property on the same inputs in every run. */
export async function forAll<T>(
  inputs: fc.Arbitrary<T>,
  check: (input: T) => unknown,
  numRuns: number = 100,
): Promise<void> {
  const property = fc.asyncProperty(inputs, async (input) => {
    await check(input);
  });
  await fc.assert(property, { seed: 1, numRuns });
}

/** The same bytes, in pieces of any lengths. */
export function chunkings(bytes: Buffer): fc.Arbitrary<Buffer[]> {
  return fc.array(fc.nat(bytes.length)).map((places) => {
    const cuts = [0, ...places.toSorted((a, b) => a - b), bytes.length];
    return cuts.slice(1).map((end, index) => bytes.subarray(cuts[index], end));
  });
}

const insertions = fc.oneof(
  fc.uint8Array({ maxLength: 3 }),
  fc.constantFrom(...'"\\[]{}:,&*!#@/=-. \n\t0'.split('')).map((character) => Buffer.from(character)),
);

/** Valid input, with a few bytes dropped, added or replaced. */
export function damagedBytes(valid: Buffer): fc.Arbitrary<Buffer> {
  const edit = fc.tuple(fc.noBias(fc.nat(valid.length)), fc.nat(3), insertions);
  return fc
    .array(edit, { minLength: 1, maxLength: 3 })
    .map((edits) =>
      edits.reduce(
        (bytes, [at, dropped, added]) =>
          Buffer.concat([bytes.subarray(0, at), added, bytes.subarray(at + dropped)]),
        valid,
      ),
    );
}

export function damagedText(valid: string): fc.Arbitrary<string> {
  return damagedBytes(Buffer.from(valid)).map(String);
}

function variants(value: unknown): ((other: unknown) => unknown)[] {
  const fields = typeof value === 'object' && value !== null ? Object.entries(value) : [];
  const inner = fields.flatMap(([key, field]) =>
    variants(field).map(
      (replace) => (other: unknown) =>
        Object.assign(structuredClone(value as object), { [key]: replace(other) }),
    ),
  );
  return [(other) => other, ...inner];
}

/** A valid value, with any JSON in place of one of its parts. */
export function damagedValue(valid: unknown): fc.Arbitrary<unknown> {
  // No number or text can be made of the last.
  const awkward = fc.constantFrom<unknown>(null, '', [], {}, { toString: 0, valueOf: 0 });
  return fc
    .tuple(fc.noBias(fc.constantFrom(...variants(valid))), fc.oneof(awkward, fc.jsonValue({ maxDepth: 2 })))
    .map(([replace, other]) => replace(other));
}

/** The message that `read` refuses with, or undefined if it does not. Fails if the error is a slip of the reader's. */
export async function refusalOf(read: () => unknown): Promise<string | undefined> {
  try {
    await read();
    return undefined;
  } catch (error) {
    for (let cause = error; cause instanceof Error; cause = cause.cause)
      expect(cause.name, cause.stack).not.toMatch(/^(Type|Range|Syntax|URI|Reference|Zod)Error/);
    expect(error).toBeInstanceOf(Error);
    return (error as Error).message;
  }
}

/** JSON, and so YAML too. */
export function nestedLists(levels: number): string {
  return '['.repeat(levels) + ']'.repeat(levels);
}
