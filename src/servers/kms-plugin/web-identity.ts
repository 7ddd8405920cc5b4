// The API server cannot become ready without the plug-in, so the plug-in does not ask it for a token.
import { createPrivateKey, type KeyObject } from 'node:crypto';
import type { KmsConfig } from '../../api/kms-protocol.ts';
import { messageOf } from '../../kube/errors.ts';
import { readTextFile } from '../../kube/text-file.ts';
import { signWebIdentity } from '../../pki/web-identity.ts';
import { KmsError } from './cloud-key.ts';

export type Identity = Pick<KmsConfig, 'issuer' | 'signingKeyFile'>;

const subject = 'system:serviceaccount:kube-system:kms-provider';

/** Reads the key each time, because it may have been rotated. */
export async function webIdentityToken({ issuer, signingKeyFile }: Identity): Promise<string> {
  const key = await readKey(signingKeyFile);
  return signWebIdentity(key, { issuer, subject, lifetimeSeconds: 600 }).catch((error: unknown) => {
    throw new KmsError(messageOf(error));
  });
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
