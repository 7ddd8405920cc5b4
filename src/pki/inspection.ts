import { createPrivateKey, createPublicKey, X509Certificate } from 'node:crypto';
import type { KeyPair } from './certificates.ts';
import { keyToPem, readPrivateKey } from './pem.ts';

/** Whether both parts parse, and belong together. */
export function isKeyPair({ cert, key }: KeyPair): boolean {
  try {
    return new X509Certificate(cert).checkPrivateKey(createPrivateKey(key));
  } catch {
    return false;
  }
}

/** Whether a certificate is whole, comes from this signer, and has more than a third of its life left. */
export function isCurrent(pair: KeyPair, signerCert: string, now: Date = new Date()): boolean {
  if (!isKeyPair(pair)) return false;
  const certificate = new X509Certificate(pair.cert);
  const from = Date.parse(certificate.validFrom);
  const to = Date.parse(certificate.validTo);
  return isIssuedBy(certificate, new X509Certificate(signerCert)) && now.getTime() < to - (to - from) / 3;
}

export function isIssuedBy(certificate: X509Certificate, issuer: X509Certificate): boolean {
  return certificate.checkIssued(issuer) && certificate.verify(issuer.publicKey);
}

/** The public half of a private key, as PEM, or undefined if it does not parse. */
export function publicKeyOf(key: string): string | undefined {
  const parsed = readPrivateKey(key);
  return parsed && keyToPem(createPublicKey(parsed));
}
