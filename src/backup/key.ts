import { cleanText, decodeText } from '../kube/text-file.ts';

const leastKeyBytes = 32;

/** A key that is text reads the same however its file was saved. Throws the end of a sentence that names it. */
export function backupKey(bytes: Buffer): Buffer {
  const text = cleanText(decodeText(Buffer.from(bytes))).trim();
  const key = /^[\t\n -~]*$/.test(text) ? Buffer.from(text) : bytes;
  if (key.length >= leastKeyBytes) return key;
  throw new Error(
    `has ${key.length} bytes, and a key needs at least ${leastKeyBytes}. Make one with: openssl rand -base64 32`,
  );
}
