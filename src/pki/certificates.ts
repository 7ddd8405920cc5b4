import { createHash, generateKeyPair, generateKeyPairSync } from 'node:crypto';
import { promisify } from 'node:util';
import { newKeyToPem, parsePrivateKey } from './pem.ts';
import {
  authorityExtensions,
  distinguishedName,
  type Fields,
  fieldsOf,
  findExtension,
  type Issuer,
  issuerExtensions,
  leafExtensions,
  period,
  signCertificate,
} from './x509.ts';

/** A certificate and its private key, both PEM. */
export interface KeyPair {
  cert: string;
  key: string;
}

export interface CertificateRequest {
  commonName: string;
  /** Kubernetes reads a certificate's organisations as the user's groups. */
  groups?: string[];
  /** DNS names and IP addresses. */
  hosts?: string[];
  usages: ('server' | 'client')[];
  /** A year unless given. */
  lifetimeMs?: number;
}

const namedCurve = 'P-256';
const day = 24 * 60 * 60 * 1000;
const signerLifetime = 3650 * day;
const leafLifetime = 365 * day;
// A machine whose clock runs behind must not see a new certificate as not yet valid.
const clockSkew = 60 * 60 * 1000;

export async function createSigner(commonName: string, now: Date = new Date()): Promise<KeyPair> {
  const { privateKey, publicKey } = await generateKeys();
  const subject = distinguishedName(commonName);
  const keyID = createHash('sha256').update(publicKey).digest().subarray(0, 20);
  const fields = {
    subject,
    publicKey,
    validity: validity(now, signerLifetime),
    extensions: authorityExtensions(keyID),
  };
  const itself = { name: subject, key: parsePrivateKey(privateKey), extensions: [] };
  return { cert: signCertificate(fields, itself), key: privateKey };
}

export async function issueCertificate(
  signer: KeyPair,
  request: CertificateRequest,
  now: Date = new Date(),
): Promise<KeyPair> {
  const issuer = issuerOf(signer);
  const { privateKey, publicKey } = await generateKeys();
  const fields: Fields = {
    subject: distinguishedName(request.commonName, request.groups),
    publicKey,
    validity: validity(now, request.lifetimeMs ?? leafLifetime),
    extensions: leafExtensions(request.usages, request.hosts),
  };
  return { cert: signCertificate(fields, issuer), key: privateKey };
}

/**
 * The new CA's certificate again, issued by the old one. A server that sends it along is still believed by clients
 * that know only the old CA. It gives no trust to anything that the old CA issued.
 */
export function crossSign(old: KeyPair, next: string): string {
  const fields = fieldsOf(next);
  const kept = ['basicConstraints', 'keyUsage', 'subjectKeyID'] as const;
  const extensions = kept.flatMap((name) => findExtension(fields, name) ?? []);
  return signCertificate({ ...fields, extensions }, issuerOf(old));
}

export function hasNameConstraints(cert: string): boolean {
  return findExtension(fieldsOf(cert), 'nameConstraints') !== undefined;
}

export function createServiceAccountKey(): { key: string; publicKey: string } {
  const { privateKey, publicKey } = generateKeyPairSync('ec', {
    namedCurve,
    privateKeyEncoding: { type: 'pkcs8', format: 'pem' },
    publicKeyEncoding: { type: 'spki', format: 'pem' },
  });
  return { key: privateKey, publicKey };
}

function issuerOf({ cert, key }: KeyPair): Issuer {
  const fields = fieldsOf(cert);
  return { name: fields.subject, key: parsePrivateKey(key), extensions: issuerExtensions(fields) };
}

function validity(now: Date, lifetime: number): Buffer {
  const skew = Math.min(clockSkew, lifetime / 4);
  return period(new Date(now.getTime() - skew), new Date(now.getTime() + lifetime));
}

async function generateKeys(): Promise<{ privateKey: string; publicKey: Buffer }> {
  const { privateKey, publicKey } = await promisify(generateKeyPair)('ec', { namedCurve });
  return {
    privateKey: newKeyToPem(privateKey),
    publicKey: publicKey.export({ type: 'spki', format: 'der' }),
  };
}
