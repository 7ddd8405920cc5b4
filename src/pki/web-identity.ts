// Tokens of a hosted cluster's issuer, made without its API server, which may be down or gone.
import { createHash, createPublicKey, type KeyObject } from 'node:crypto';
import { SignJWT } from 'jose';

// One of the two that upstream's OIDC provider lists. STS refuses a token that has several and no `azp`.
export const audience = 'openshift';
const clockSkewSeconds = 60;

// Kubernetes signs with these four, and STS accepts them all.
const algorithms: Partial<Record<string, string>> = {
  rsa: 'RS256',
  prime256v1: 'ES256',
  secp384r1: 'ES384',
  secp521r1: 'ES512',
};

/** The algorithm and the key ID that the API server gives the tokens of this key, public or private. */
export function tokenHeader(key: KeyObject): { alg: string; kid: string } {
  const alg = algorithms[key.asymmetricKeyDetails?.namedCurve ?? key.asymmetricKeyType ?? ''];
  if (!alg) throw new Error('the service-account key is neither RSA nor ECDSA on P-256, P-384 or P-521');
  const der = (key.type === 'public' ? key : createPublicKey(key)).export({ type: 'spki', format: 'der' });
  return { alg, kid: createHash('sha256').update(der).digest('base64url') };
}

export interface Claims {
  issuer: string;
  subject: string;
  lifetimeSeconds: number;
}

export async function signWebIdentity(
  key: KeyObject,
  { issuer, subject, lifetimeSeconds }: Claims,
): Promise<string> {
  const now = Math.floor(Date.now() / 1000);
  return new SignJWT()
    .setProtectedHeader(tokenHeader(key))
    .setIssuer(issuer)
    .setSubject(subject)
    .setAudience([audience])
    .setIssuedAt(now - clockSkewSeconds)
    .setExpirationTime(now + lifetimeSeconds)
    .sign(key);
}
