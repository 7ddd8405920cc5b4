// The API server cannot become ready without the plug-in, so the plug-in does not ask it for a token.
import { createHash, createPrivateKey, createPublicKey, type KeyObject } from 'node:crypto';
import { SignJWT } from 'jose';
import type { KmsConfig } from '../../api/kms-protocol.ts';
import { messageOf } from '../../kube/errors.ts';
import { readTextFile } from '../../kube/text-file.ts';
import { KmsError } from './cloud-key.ts';

export type Identity = Pick<KmsConfig, 'issuer' | 'signingKeyFile'>;

const subject = 'system:serviceaccount:kube-system:kms-provider';
// One of the two that upstream's OIDC provider lists. STS refuses a token that has several and no `azp`.
const audience = 'openshift';
const lifetimeSeconds = 600;
const clockSkewSeconds = 60;

// Kubernetes signs with these four, and STS accepts them all.
const algorithms: Partial<Record<string, string>> = {
  rsa: 'RS256',
  prime256v1: 'ES256',
  secp384r1: 'ES384',
  secp521r1: 'ES512',
};

/** Reads the key each time, because it may have been rotated. */
export async function webIdentityToken({ issuer, signingKeyFile }: Identity): Promise<string> {
  const key = await readKey(signingKeyFile);
  const alg = algorithms[key.asymmetricKeyDetails?.namedCurve ?? key.asymmetricKeyType ?? ''];
  if (!alg) throw new KmsError('the service-account key is neither RSA nor ECDSA on P-256, P-384 or P-521');
  const publicKey = createPublicKey(key).export({ type: 'spki', format: 'der' });
  const now = Math.floor(Date.now() / 1000);
  return new SignJWT()
    .setProtectedHeader({ alg, kid: createHash('sha256').update(publicKey).digest('base64url') })
    .setIssuer(issuer)
    .setSubject(subject)
    .setAudience([audience])
    .setIssuedAt(now - clockSkewSeconds)
    .setExpirationTime(now + lifetimeSeconds)
    .sign(key);
}

async function readKey(path: string): Promise<KeyObject> {
  const pem = await readTextFile(path).catch((error: unknown) => {
    throw new KmsError(messageOf(error));
  });
  try {
    return createPrivateKey(pem);
  } catch {
    throw new KmsError(`${path} does not hold a private key in PEM`);
  }
}
