import { createPublicKey, type KeyObject, type X509Certificate } from 'node:crypto';
import type { KeyPair } from './certificates.ts';
import { keyToPem, parseCertificate, readPrivateKey } from './pem.ts';

/** Whether both parts parse, and belong together. */
export function isKeyPair({ cert, key }: KeyPair): boolean {
  return certificateFor(readPrivateKey(key), cert) !== undefined;
}

function certificateFor(key: KeyObject | undefined, cert: string): X509Certificate | undefined {
  try {
    const certificate = parseCertificate(cert);
    return key && certificate.checkPrivateKey(key) ? certificate : undefined;
  } catch {
    return undefined;
  }
}

/** Until a third of its life is left. Never, unless it is whole and comes from this signer. */
export function currentUntil({ cert, key }: KeyPair, signerCert: string): number {
  const certificate = certificateFor(readPrivateKey(key), cert);
  return certificate && isIssuedBy(certificate, parseCertificate(signerCert))
    ? renewalTime(certificate)
    : -Infinity;
}

export function isCurrent(pair: KeyPair, signerCert: string, now: Date = new Date()): boolean {
  return now.getTime() < currentUntil(pair, signerCert);
}

export type Validity = Pick<X509Certificate, 'validFrom' | 'validTo'>;

/** When only this share of its life is left. */
export function renewalTime({ validFrom, validTo }: Validity, share = 1 / 3): number {
  const [from, to] = [Date.parse(validFrom), Date.parse(validTo)];
  return to - (to - from) * share;
}

/** A certificate names its issuer by subject, so the same key under another one would verify none. */
export function isSameAuthority(a: KeyPair, b: KeyPair): boolean {
  return a.key === b.key && parseCertificate(a.cert).subject === parseCertificate(b.cert).subject;
}

export function isIssuedBy(certificate: X509Certificate, issuer: X509Certificate): boolean {
  return certificate.checkIssued(issuer) && certificate.verify(issuer.publicKey);
}

/** The public half of a private key, as PEM, or undefined if it does not parse or is not that of `cert`. */
export function publicKeyOf(key: string, cert?: string): string | undefined {
  const parsed = readPrivateKey(key);
  if (cert !== undefined && !certificateFor(parsed, cert)) return undefined;
  return parsed && keyToPem(createPublicKey(parsed));
}
