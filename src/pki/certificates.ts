// oxlint-disable-next-line import/no-unassigned-import -- @peculiar/x509 throws on import without it.
import 'reflect-metadata';
import { createPrivateKey, generateKeyPairSync, KeyObject, webcrypto } from 'node:crypto';
import { isIP } from 'node:net';
import * as x509 from '@peculiar/x509';
import { signatureAlgorithm, supportedKeys, type SignatureAlgorithm } from './algorithms.ts';
import { keyToPem } from './pem.ts';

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

const day = 24 * 60 * 60 * 1000;
const signerLifetime = 3650 * day;
const leafLifetime = 365 * day;
// A machine whose clock runs behind must not see a new certificate as not yet valid.
const clockSkew = 60 * 60 * 1000;

const algorithm = { name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256' };
const extendedUsages = { server: x509.ExtendedKeyUsage.serverAuth, client: x509.ExtendedKeyUsage.clientAuth };

export async function createSigner(commonName: string, now: Date = new Date()): Promise<KeyPair> {
  const keys = await generateKeys();
  const certificate = await x509.X509CertificateGenerator.createSelfSigned({
    name: subjectName({ commonName }),
    keys,
    signingAlgorithm: algorithm,
    ...validity(now, signerLifetime),
    extensions: [
      new x509.BasicConstraintsExtension(true, undefined, true),
      new x509.KeyUsagesExtension(x509.KeyUsageFlags.keyCertSign | x509.KeyUsageFlags.digitalSignature, true),
      await x509.SubjectKeyIdentifierExtension.create(keys.publicKey),
    ],
  });
  return toPem(certificate, keys.privateKey);
}

export async function issueCertificate(
  signer: KeyPair,
  request: CertificateRequest,
  now: Date = new Date(),
): Promise<KeyPair> {
  const issuer = new x509.X509Certificate(signer.cert);
  // Copied, not computed: makers derive it in different ways, and OpenSSL refuses a chain in which it differs.
  const issuerKeyID = issuer.getExtension(x509.SubjectKeyIdentifierExtension)?.keyId;
  const keys = await generateKeys();
  const names = (request.hosts ?? []).map((value): x509.JsonGeneralName => ({
    type: isIP(value) ? 'ip' : 'dns',
    value,
  }));
  const certificate = await x509.X509CertificateGenerator.create({
    subject: subjectName(request),
    issuer: issuer.subjectName,
    publicKey: keys.publicKey,
    ...(await signingWith(signer.key)),
    ...validity(now, request.lifetimeMs ?? leafLifetime),
    extensions: [
      new x509.BasicConstraintsExtension(false, undefined, true),
      new x509.KeyUsagesExtension(x509.KeyUsageFlags.digitalSignature, true),
      new x509.ExtendedKeyUsageExtension(request.usages.map((usage) => extendedUsages[usage])),
      ...(issuerKeyID ? [new x509.AuthorityKeyIdentifierExtension(issuerKeyID)] : []),
      ...(names.length > 0 ? [new x509.SubjectAlternativeNameExtension(names)] : []),
    ],
  });
  return toPem(certificate, keys.privateKey);
}

/**
 * The new CA's certificate again, issued by the old one. A server that sends it along is still believed by clients
 * that know only the old CA. It gives no trust to anything that the old CA issued.
 */
export async function crossSign(old: KeyPair, next: string): Promise<string> {
  const [issuer, subject] = [new x509.X509Certificate(old.cert), new x509.X509Certificate(next)];
  const keyID = issuer.getExtension(x509.SubjectKeyIdentifierExtension)?.keyId;
  const kept = [x509.BasicConstraintsExtension, x509.KeyUsagesExtension, x509.SubjectKeyIdentifierExtension];
  const certificate = await x509.X509CertificateGenerator.create({
    subject: subject.subjectName,
    issuer: issuer.subjectName,
    publicKey: subject.publicKey,
    ...(await signingWith(old.key)),
    notBefore: subject.notBefore,
    notAfter: subject.notAfter,
    extensions: [
      ...subject.extensions.filter((each) => kept.some((kind) => each instanceof kind)),
      ...(keyID ? [new x509.AuthorityKeyIdentifierExtension(keyID)] : []),
    ],
  });
  return `${certificate.toString('pem')}\n`;
}

export function hasNameConstraints(cert: string): boolean {
  return new x509.X509Certificate(cert).getExtension('2.5.29.30') !== null;
}

export function createServiceAccountKey(): { key: string; publicKey: string } {
  const { privateKey, publicKey } = generateKeyPairSync('ec', {
    namedCurve: 'P-256',
    privateKeyEncoding: { type: 'pkcs8', format: 'pem' },
    publicKeyEncoding: { type: 'spki', format: 'pem' },
  });
  return { key: privateKey, publicKey };
}

// The structured form, because a comma in the string form would start another attribute.
function subjectName({
  commonName,
  groups = [],
}: Pick<CertificateRequest, 'commonName' | 'groups'>): x509.Name {
  return new x509.Name([
    ...groups.map((group) => ({ O: [{ utf8String: group }] })),
    { CN: [{ utf8String: commonName }] },
  ]);
}

function validity(now: Date, lifetime: number): { notBefore: Date; notAfter: Date } {
  const skew = Math.min(clockSkew, lifetime / 4);
  return { notBefore: new Date(now.getTime() - skew), notAfter: new Date(now.getTime() + lifetime) };
}

function generateKeys(): Promise<webcrypto.CryptoKeyPair> {
  return webcrypto.subtle.generateKey(algorithm, true, ['sign', 'verify']);
}

async function signingWith(
  pem: string,
): Promise<{ signingKey: webcrypto.CryptoKey; signingAlgorithm: SignatureAlgorithm }> {
  const key = createPrivateKey(pem);
  const signingAlgorithm = signatureAlgorithm(key);
  if (!signingAlgorithm) throw new Error(`a signer's key must be ${supportedKeys}`);
  const der = key.export({ type: 'pkcs8', format: 'der' });
  const signingKey = await webcrypto.subtle.importKey('pkcs8', der, signingAlgorithm, false, ['sign']);
  return { signingKey, signingAlgorithm };
}

function toPem(certificate: x509.X509Certificate, key: webcrypto.CryptoKey): KeyPair {
  return {
    cert: `${certificate.toString('pem')}\n`,
    key: keyToPem(KeyObject.from(key)),
  };
}
