// Reads PEM that others wrote. Text around the blocks is ignored, and a damaged block makes the whole undefined.
import { createPrivateKey, createPublicKey, X509Certificate, type KeyObject } from 'node:crypto';

const begin = '-----BEGIN ';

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

export function readCertificates(text: string): X509Certificate[] | undefined {
  return attempt(() => pemBlocks(text).map((block) => new X509Certificate(block)));
}

/** PKCS#1, PKCS#8 or SEC1. The empty passphrase keeps OpenSSL from asking the terminal for one. */
export function readPrivateKey(text: string): KeyObject | undefined {
  return attempt(() => createPrivateKey({ key: text, passphrase: '' }));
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
