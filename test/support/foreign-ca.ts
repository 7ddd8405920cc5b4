// CAs as other tools make them.
// oxlint-disable-next-line import/no-unassigned-import -- @peculiar/x509 throws on import without it.
import 'reflect-metadata';
import { KeyObject, webcrypto } from 'node:crypto';
import * as x509 from '@peculiar/x509';

export const rsa = (modulusLength = 2048) => ({
  name: 'RSASSA-PKCS1-v1_5',
  hash: 'SHA-256',
  modulusLength,
  publicExponent: new Uint8Array([1, 0, 1]),
});
export const ecdsa = (namedCurve = 'P-256') => ({ name: 'ECDSA', hash: 'SHA-256', namedCurve });

/** Its key is PKCS#1 or SEC1, and its key identifier is not derived as ours is. `keys` renews one. */
export async function foreignCA({
  name = 'kubernetes',
  algorithm = ecdsa(),
  keys,
  issuer,
  extensions = [],
  ...validity
} = {}) {
  keys ??= await webcrypto.subtle.generateKey(algorithm, true, ['sign', 'verify']);
  const certificate = await x509.X509CertificateGenerator.create({
    subject: `CN=${name}`,
    issuer: `CN=${issuer?.name ?? name}`,
    publicKey: keys.publicKey,
    signingKey: (issuer?.keys ?? keys).privateKey,
    signingAlgorithm: issuer?.algorithm ?? algorithm,
    ...validity,
    extensions: [
      new x509.BasicConstraintsExtension(true, undefined, true),
      new x509.SubjectKeyIdentifierExtension(Buffer.from(name).toString('hex')),
      ...extensions,
    ],
  });
  const type = algorithm.name === 'ECDSA' ? 'sec1' : 'pkcs1';
  const key = KeyObject.from(keys.privateKey).export({ type, format: 'pem' });
  return { name, algorithm, keys, cert: `${certificate.toString('pem')}\n`, key };
}
