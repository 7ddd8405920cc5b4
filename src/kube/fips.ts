// FIPS mode for Go programs and for ours.
import { createHmac, getFips, setFips } from 'node:crypto';
import tls from 'node:tls';
import type { EnvVar } from 'kubernetes-types/core/v1.js';

const variable = 'HYPERSHIFT_FIPS';

/** Go honours it from 1.24 on. */
export const goFips = { name: 'GODEBUG', value: 'fips140=on' };

/** By OpenSSL's names, for TLS 1.3 and then for 1.2. */
export const approvedCiphers = [
  'TLS_AES_128_GCM_SHA256',
  'TLS_AES_256_GCM_SHA384',
  'ECDHE-ECDSA-AES128-GCM-SHA256',
  'ECDHE-RSA-AES128-GCM-SHA256',
  'ECDHE-ECDSA-AES256-GCM-SHA384',
  'ECDHE-RSA-AES256-GCM-SHA384',
];

export function fipsEnv([program]: string[] = []): EnvVar[] {
  return [program === 'node' ? { name: variable, value: '1' } : goFips];
}

/** Moves this process to OpenSSL's FIPS provider, and says whether there is one. */
function useProvider(): boolean {
  try {
    setFips(true);
    // Without a provider that succeeds too, and every algorithm is gone.
    createHmac('sha256', Buffer.alloc(32)).digest();
    return getFips() === 1;
  } catch {
    setFips(false);
    return false;
  }
}

/** Whether a program of this image would find the provider. It leaves this process as it was. */
export function hasFipsProvider(): boolean {
  if (getFips() === 1) return true;
  const found = useProvider();
  setFips(false);
  return found;
}

/** Does nothing unless the environment asks. Returns whether the provider is in use. */
export function enterFipsMode(): boolean | undefined {
  if (process.env[variable] !== '1') return undefined;
  // These hold for every server and client that names none of its own.
  tls.DEFAULT_CIPHERS = approvedCiphers.join(':');
  tls.DEFAULT_ECDH_CURVE = 'P-256:P-384:P-521';
  return useProvider();
}
