import type { KeyObject } from 'node:crypto';

interface SignatureAlgorithm {
  /** Its object identifier, from RFC 4055 or RFC 5758. */
  id: string;
  hash: string;
}

/** Those that Kubernetes takes for both certificates and tokens. */
export const supportedKeys = 'RSA of at least 2048 bits, or ECDSA on P-256, P-384 or P-521';

const rsa = { id: '1.2.840.113549.1.1.11', hash: 'sha256' };
const curves: Partial<Record<string, SignatureAlgorithm>> = {
  prime256v1: { id: '1.2.840.10045.4.3.2', hash: 'sha256' },
  secp384r1: { id: '1.2.840.10045.4.3.3', hash: 'sha384' },
  secp521r1: { id: '1.2.840.10045.4.3.4', hash: 'sha512' },
};

/** Undefined for a key that is not among `supportedKeys`. */
export function signatureAlgorithm(key: KeyObject): SignatureAlgorithm | undefined {
  const { modulusLength = 0, namedCurve = '' } = key.asymmetricKeyDetails ?? {};
  if (key.asymmetricKeyType === 'rsa') return modulusLength >= 2048 ? rsa : undefined;
  return curves[namedCurve];
}
