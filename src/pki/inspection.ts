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
  return isIssuedBy(certificate, new X509Certificate(signerCert)) && now.getTime() < renewalTime(certificate);
}

/** When only this share of its life is left. */
export function renewalTime({ validFrom, validTo }: X509Certificate, share = 1 / 3): number {
  const [from, to] = [Date.parse(validFrom), Date.parse(validTo)];
  return to - (to - from) * share;
}

/** A certificate names its issuer by subject, so the same key under another one would verify none. */
export function isSameAuthority(a: KeyPair, b: KeyPair): boolean {
  return a.key === b.key && new X509Certificate(a.cert).subject === new X509Certificate(b.cert).subject;
}

export function isIssuedBy(certificate: X509Certificate, issuer: X509Certificate): boolean {
  return certificate.checkIssued(issuer) && certificate.verify(issuer.publicKey);
}

/** The public half of a private key, as PEM, or undefined if it does not parse. */
export function publicKeyOf(key: string): string | undefined {
  const parsed = readPrivateKey(key);
  return parsed && keyToPem(createPublicKey(parsed));
}
