import type { KeyObject } from 'node:crypto';

/** As Web Crypto names it. */
export interface SignatureAlgorithm {
  name: string;
  hash: string;
  namedCurve?: string;
}

/** Those that Kubernetes takes for both certificates and tokens. */
export const supportedKeys = 'RSA of at least 2048 bits, or ECDSA on P-256, P-384 or P-521';

const curves: Partial<Record<string, Omit<SignatureAlgorithm, 'name'>>> = {
  prime256v1: { namedCurve: 'P-256', hash: 'SHA-256' },
  secp384r1: { namedCurve: 'P-384', hash: 'SHA-384' },
  secp521r1: { namedCurve: 'P-521', hash: 'SHA-512' },
};

/** Undefined for a key that is not among `supportedKeys`. */
export function signatureAlgorithm(key: KeyObject): SignatureAlgorithm | undefined {
  const { modulusLength = 0, namedCurve = '' } = key.asymmetricKeyDetails ?? {};
  if (key.asymmetricKeyType === 'rsa')
    return modulusLength >= 2048 ? { name: 'RSASSA-PKCS1-v1_5', hash: 'SHA-256' } : undefined;
  const curve = curves[namedCurve];
  return curve && { name: 'ECDSA', ...curve };
}
