import type { CredentialSource } from '../connection.ts';
import { readTextFile } from '../text-file.ts';
import { cachedCredentials } from './cached-credentials.ts';
import { checkedToken } from './to-connection.ts';

// The kubelet replaces a token at 80% of its life, which is ten minutes at the least.
const rereadAfterMs = 60_000;

/** A token that is rotated on disk. The last one read serves while the file is unreadable. */
export function tokenFile(path: string, fallback?: string): CredentialSource {
  let token = fallback;
  return cachedCredentials(async () => {
    try {
      token = checkedToken(await readTextFile(path, 1024 * 1024), `token file ${path}`);
    } catch (error) {
      if (token === undefined) throw error;
    }
    return { token, expiresAt: Date.now() + rereadAfterMs };
  });
}
