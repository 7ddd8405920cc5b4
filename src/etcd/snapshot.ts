import { createHash } from 'node:crypto';

// A snapshot as etcd sends it: its database file, then the SHA-256 of that.

const digestBytes = 32;

/** Passes a snapshot on, and throws at its end unless it is whole. */
export async function* checkedSnapshot(source: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  const hash = createHash('sha256');
  let tail: Buffer = Buffer.alloc(0);
  for await (const chunk of source) {
    const unhashed = chunk.length < digestBytes ? Buffer.concat([tail, chunk]) : chunk;
    if (unhashed === chunk) hash.update(tail);
    hash.update(unhashed.subarray(0, -digestBytes));
    tail = Buffer.from(unhashed.subarray(-digestBytes));
    yield chunk;
  }
  if (!hash.digest().equals(tail))
    throw new Error('the data is cut short, or is not a snapshot such as etcdctl snapshot save writes');
}
