// Reads PEM that others wrote. Text around the blocks is ignored, and a damaged block makes the whole undefined.
import { createPrivateKey, createPublicKey, X509Certificate, type KeyObject } from 'node:crypto';
import { contentHash } from '../kube/content-hash.ts';
import { Recent } from '../kube/recent.ts';

const begin = '-----BEGIN ';

// OpenSSL takes up to a millisecond to read either, and each of a new cluster's is read several times within seconds.
const recentKeys = new Recent<KeyObject>(128);
const recentCertificates = new Recent<X509Certificate>(128);

/** The text itself may be a megabyte of a user's. */
function digestOf(text: string): string {
  return contentHash(text, 64);
}

function pemBlocks(text: string): string[] {
  return text
    .split(begin)
    .slice(1)
    .map((block) => begin + block);
}

function attempt<T>(parse: () => T): T | undefined {
  try {
    return parse();
  } catch {
    return undefined;
  }
}

/** The first in the text. Throws if there is none. */
export function parseCertificate(text: string): X509Certificate {
  return recentCertificates.get(digestOf(text), () => new X509Certificate(text));
}

export function readCertificates(text: string): X509Certificate[] | undefined {
  return attempt(() => pemBlocks(text).map(parseCertificate));
}

/** PKCS#1, PKCS#8 or SEC1. The empty passphrase keeps OpenSSL from asking the terminal for one. */
export function parsePrivateKey(text: string): KeyObject {
  return recentKeys.get(digestOf(text), () => createPrivateKey({ key: text, passphrase: '' }));
}

export function readPrivateKey(text: string): KeyObject | undefined {
  return attempt(() => parsePrivateKey(text));
}

/** As `keyToPem`, for a private key that is about to be read back. */
export function newKeyToPem(key: KeyObject): string {
  const text = keyToPem(key);
  recentKeys.get(digestOf(text), () => key);
  return text;
}

/** A block may also be a certificate or a private key, as in the API server's own key files. */
export function readPublicKeys(text: string): KeyObject[] | undefined {
  return attempt(() => pemBlocks(text).map((block) => createPublicKey(readPrivateKey(block) ?? block)));
}

/** In one form, so that equal keys are equal text. */
export function keyToPem(key: KeyObject): string {
  return key.export({ type: key.type === 'private' ? 'pkcs8' : 'spki', format: 'pem' }).toString();
}

export function certificatesToPem(certificates: X509Certificate[]): string {
  return certificates.map((each) => each.toString()).join('');
}
