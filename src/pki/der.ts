// The part of ASN.1's distinguished encoding (X.690) that certificates need.

export const tags = {
  boolean: 0x01,
  integer: 0x02,
  bitString: 0x03,
  octetString: 0x04,
  null: 0x05,
  objectID: 0x06,
  utf8String: 0x0c,
  utcTime: 0x17,
  generalizedTime: 0x18,
  sequence: 0x30,
  set: 0x31,
  /** Plus its number, for a field that is marked `[number] IMPLICIT`. */
  implicit: 0x80,
  explicit: 0xa0,
};

export function element(tag: number, ...contents: Uint8Array[]): Buffer {
  const length = contents.reduce((total, each) => total + each.length, 0);
  const long = digitsOf(length, 256);
  const header = length < 128 ? [tag, length] : [tag, 128 + long.length, ...long];
  return Buffer.concat([Buffer.from(header), ...contents]);
}

export function sequence(...elements: Uint8Array[]): Buffer {
  return element(tags.sequence, ...elements);
}

export function objectID(dotted: string): Buffer {
  const [first = 0, second = 0, ...rest] = dotted.split('.').map(Number);
  const bytes = [first * 40 + second, ...rest].flatMap((arc) =>
    digitsOf(arc, 128).map((digit, index, all) => (index < all.length - 1 ? 128 + digit : digit)),
  );
  return element(tags.objectID, Buffer.from(bytes));
}

/** RFC 5280 wants two digits of the year until 2049, and four from then on. */
export function time(date: Date): Buffer {
  const text = date.toISOString().replaceAll(/[-:T]|\.\d+/g, '');
  return date.getUTCFullYear() < 2050
    ? element(tags.utcTime, Buffer.from(text.slice(2)))
    : element(tags.generalizedTime, Buffer.from(text));
}

function digitsOf(value: number, base: number): number[] {
  return value < base ? [value] : [...digitsOf(Math.floor(value / base), base), value % base];
}

/** Of the first element in `bytes`. */
function boundsOf(bytes: Buffer): [start: number, end: number] {
  const first = bytes.readUInt8(1);
  const start = first < 128 ? 2 : 2 + first - 128;
  const end = start + (first < 128 ? first : bytes.readUIntBE(2, first - 128));
  if (end > bytes.length) throw new RangeError('a DER element is longer than what holds it');
  return [start, end];
}

export function contentOf(whole: Buffer): Buffer {
  return whole.subarray(...boundsOf(whole));
}

/** The elements within one, each with its tag and length. */
export function partsOf(whole: Buffer): Buffer[] {
  const parts: Buffer[] = [];
  for (let rest = contentOf(whole); rest.length > 0;) {
    const [, end] = boundsOf(rest);
    parts.push(rest.subarray(0, end));
    rest = rest.subarray(end);
  }
  return parts;
}
