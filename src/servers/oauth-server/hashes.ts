import { createHash, timingSafeEqual } from 'node:crypto';
import type { MessagePort } from 'node:worker_threads';
import { compareSync } from 'bcryptjs';

const cryptAlphabet = './0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz';
const apr1ByteOrder = [[0, 6, 12], [1, 7, 13], [2, 8, 14], [3, 9, 15], [4, 10, 5], [11]];

function md5(...parts: (string | Buffer)[]): Buffer {
  return parts.reduce((hash, part) => hash.update(part), createHash('md5')).digest();
}

/** Apache's MD5 crypt, still the default of `htpasswd`. Written out for lack of a well-kept package. */
function apr1(text: string, salt: string): string {
  const password = Buffer.from(text);
  const bits: Buffer[] = [];
  for (let left = password.length; left > 0; left >>= 1)
    bits.push(left & 1 ? Buffer.of(0) : password.subarray(0, 1));
  let sum = md5(
    password,
    '$apr1$',
    salt,
    Buffer.alloc(password.length, md5(password, salt, password)),
    ...bits,
  );
  for (let round = 0; round < 1000; round++) {
    const [first, last] = round % 2 ? [password, sum] : [sum, password];
    sum = md5(first, round % 3 ? salt : '', round % 7 ? password : '', last);
  }
  const encoded = apr1ByteOrder.flatMap((places) => {
    const value = places.reduce((total, place) => (total << 8) | sum.readUInt8(place), 0);
    return Array.from(
      { length: places.length + 1 },
      (_, index) => cryptAlphabet[(value >> (6 * index)) & 63],
    );
  });
  return `$apr1$${salt}$${encoded.join('')}`;
}

/** `hash` is in one of the formats that `parseHtpasswd` takes. */
export function matchesHash(password: string, hash: string): boolean {
  if (hash.startsWith('$2')) return compareSync(password, hash);
  const computed = hash.startsWith('{SHA}')
    ? `{SHA}${createHash('sha1').update(password).digest('base64')}`
    : apr1(password, hash.split('$')[2] ?? '');
  return timingSafeEqual(Buffer.from(computed), Buffer.from(hash));
}

export function answerChecks(port: MessagePort): void {
  port.on('message', ([password, hash]: [string, string]) =>
    port.postMessage(matchesHash(password, hash), []),
  );
}
