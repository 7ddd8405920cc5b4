import {
  createCipheriv,
  createDecipheriv,
  createHash,
  hkdfSync,
  randomBytes,
  timingSafeEqual,
} from 'node:crypto';
import { ByteReader } from '../kube/byte-reader.ts';

// The outer layer of a backup, as docs/backup-format.md describes it: the STREAM construction over AES-256-GCM.
// Not age or OpenPGP, whose libraries do their own cryptography and so would bypass a FIPS provider.

const formatVersion = 1;
export const magic: Buffer = Buffer.from('HSBACKUP');

const sizes = { version: 2, salt: 32, key: 32, check: 16, length: 4, tag: 16, digest: 32 };
const frameBytes = 1024 * 1024;
const lastFlag = 0x8000_0000;

/** Its message ends a sentence that starts with the name of the backup. */
export class BadBackup extends Error {}

function derive(secret: Buffer, salt: Buffer): { key: Buffer; check: Buffer } {
  const bytes = Buffer.from(hkdfSync('sha256', secret, salt, 'hypershift backup', sizes.key + sizes.check));
  return { key: bytes.subarray(0, sizes.key), check: bytes.subarray(sizes.key) };
}

/** It binds a frame to its place, so that none can be dropped, moved or added. */
function nonceOf(index: number, isLast: boolean): Buffer {
  const nonce = Buffer.alloc(12);
  nonce.writeUInt32BE(index, 7);
  nonce.writeUInt8(Number(isLast), 11);
  return nonce;
}

export async function* seal(plain: AsyncIterable<Buffer>, secret: Buffer): AsyncGenerator<Buffer> {
  const salt = randomBytes(sizes.salt);
  const { key, check } = derive(secret, salt);
  const header = Buffer.concat([magic, Buffer.of(0, formatVersion), salt, check]);
  const hash = createHash('sha256').update(header);
  const reader = new ByteReader(plain);
  try {
    yield header;
    for (let index = 0, isLast = false; !isLast; index++) {
      const piece = await reader.read(frameBytes);
      isLast = !(await reader.hasMore());
      const length = Buffer.alloc(sizes.length);
      length.writeUInt32BE(piece.length + (isLast ? lastFlag : 0));
      const cipher = createCipheriv('aes-256-gcm', key, nonceOf(index, isLast)).setAAD(header);
      for (const part of [
        length,
        cipher.update(piece),
        Buffer.concat([cipher.final(), cipher.getAuthTag()]),
      ]) {
        hash.update(part);
        yield part;
      }
    }
    yield hash.digest();
  } finally {
    await reader.close();
  }
}

/** Yields only what is authentic, and the last piece only once the whole is. */
export async function* unseal(sealed: AsyncIterable<Buffer>, secret: Buffer): AsyncGenerator<Buffer> {
  const reader = new ByteReader(sealed);
  const hash = createHash('sha256');
  let offset = 0;
  const take = async (length: number): Promise<Buffer> => {
    const bytes = await reader.read(length);
    offset += bytes.length;
    if (bytes.length < length) throw new BadBackup(`is cut short: it ends after ${offset} bytes`);
    hash.update(bytes);
    return bytes;
  };
  const altered = (): BadBackup => new BadBackup(`is damaged or was altered, before byte ${offset}`);
  try {
    if (!(await reader.hasMore())) throw new BadBackup('is empty');
    if (!(await take(magic.length)).equals(magic)) throw new BadBackup('is not a HyperShift backup');
    const version = await take(sizes.version);
    if (version.readUInt16BE() !== formatVersion)
      throw new BadBackup(
        `has format version ${version.readUInt16BE()}, and this release reads only version ${formatVersion}`,
      );
    const [salt, check] = [await take(sizes.salt), await take(sizes.check)];
    const derived = derive(secret, salt);
    if (!timingSafeEqual(check, derived.check))
      throw new BadBackup('was encrypted with another key, or its first bytes are damaged');
    const header = Buffer.concat([magic, version, salt, check]);

    for (let index = 0, isLast = false; !isLast; index++) {
      const word = (await take(sizes.length)).readUInt32BE();
      isLast = word >= lastFlag;
      if (word % lastFlag > frameBytes) throw altered();
      const [body, tag] = [await take(word % lastFlag), await take(sizes.tag)];
      const piece = decrypt({ key: derived.key, nonce: nonceOf(index, isLast), header, tag }, body);
      if (!piece) throw altered();
      if (
        isLast &&
        !hash
          .copy()
          .digest()
          .equals(await take(sizes.digest))
      )
        throw altered();
      if (isLast && (await reader.hasMore())) throw new BadBackup(`has extra data after byte ${offset}`);
      yield piece;
    }
  } finally {
    await reader.close();
  }
}

function decrypt(
  { key, nonce, header, tag }: Record<'key' | 'nonce' | 'header' | 'tag', Buffer>,
  body: Buffer,
): Buffer | undefined {
  const decipher = createDecipheriv('aes-256-gcm', key, nonce).setAAD(header).setAuthTag(tag);
  const piece = decipher.update(body);
  try {
    decipher.final();
    return piece;
  } catch {
    return undefined;
  }
}
