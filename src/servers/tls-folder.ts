import { join } from 'node:path';
import type { SecureContextOptions } from 'node:tls';
import { readTextFile } from '../kube/text-file.ts';

/** Reads a mounted TLS Secret. Its ca.crt is the only authority trusted for the other end. */
export async function readTlsFolder(folder: string): Promise<SecureContextOptions> {
  const read = async (name: string): Promise<string> => {
    const text = await readTextFile(join(folder, name));
    // Given an empty `ca`, Node would trust every public authority.
    if (!text.includes('-----BEGIN ')) throw new Error(`${join(folder, name)} does not hold PEM text`);
    return text;
  };
  const [cert, key, ca] = await Promise.all(['tls.crt', 'tls.key', 'ca.crt'].map(read));
  return { cert, key, ca, minVersion: 'TLSv1.3' };
}
