import { manifest, type Secret, secrets } from '../kube/resources.ts';
import { encodeData, secretValue } from '../kube/secret-data.ts';
import { createSigner, type KeyPair } from '../pki/certificates.ts';
import { isCurrent } from '../pki/inspection.ts';
import type { FindSecret } from './keys.ts';

export function keyPairIn(secret: Secret | undefined): KeyPair {
  return { cert: secretValue(secret, 'tls.crt') ?? '', key: secretValue(secret, 'tls.key') ?? '' };
}

/** By this a pod and the operator know each other. Nothing else trusts it, so it can be made again at any time. */
export async function linkSecret(name: string, find: FindSecret): Promise<Secret> {
  const held = keyPairIn(find(name));
  const { cert, key } = isCurrent(held, held.cert) ? held : await createSigner(name);
  return manifest(secrets, { metadata: { name }, data: encodeData({ 'tls.crt': cert, 'tls.key': key }) });
}
