// Lays a certificate out as RFC 5280 says. Node makes the keys and the signature, and reads the result.
// @peculiar/x509 could do this too, but parses again all that it encodes, at several times the cost of the cryptography.
import { type KeyObject, randomBytes, sign } from 'node:crypto';
import { isIP } from 'node:net';
import ipaddr from 'ipaddr.js';
import { signatureAlgorithm, supportedKeys } from './algorithms.ts';
import { contentOf, element, objectID, partsOf, sequence, tags, time } from './der.ts';
import { parseCertificate } from './pem.ts';

export const usageIDs = { server: '1.3.6.1.5.5.7.3.1', client: '1.3.6.1.5.5.7.3.2' };
const attributeIDs = { commonName: '2.5.4.3', organisation: '2.5.4.10' };
const extensionIDs = {
  subjectKeyID: '2.5.29.14',
  keyUsage: '2.5.29.15',
  alternativeNames: '2.5.29.17',
  basicConstraints: '2.5.29.19',
  nameConstraints: '2.5.29.30',
  authorityKeyID: '2.5.29.35',
  extendedKeyUsage: '2.5.29.37',
};
type ExtensionName = keyof typeof extensionIDs;

const yes = element(tags.boolean, Buffer.from([0xff]));
const version3 = element(tags.explicit, element(tags.integer, Buffer.from([2])));

/** All are DER. */
export interface Fields {
  subject: Buffer;
  validity: Buffer;
  publicKey: Buffer;
  extensions: Buffer[];
}

export interface Issuer {
  name: Buffer;
  key: KeyObject;
  /** Added to all that it signs. */
  extensions: Buffer[];
}

/** Returns PEM. */
export function signCertificate(
  { subject, validity, publicKey, extensions }: Fields,
  issuer: Issuer,
): string {
  const algorithm = signatureAlgorithm(issuer.key);
  if (!algorithm) throw new Error(`a signer's key must be ${supportedKeys}`);
  const isRsa = issuer.key.asymmetricKeyType === 'rsa';
  const signedWith = sequence(objectID(algorithm.id), ...(isRsa ? [element(tags.null)] : []));
  // The first byte keeps it positive, and in its shortest form.
  const serial = element(tags.integer, Buffer.from([1]), randomBytes(16));
  const extended = element(tags.explicit + 3, sequence(...extensions, ...issuer.extensions));
  const body = sequence(version3, serial, signedWith, issuer.name, validity, subject, publicKey, extended);
  const whole = sequence(body, signedWith, bits(sign(algorithm.hash, body, issuer.key)));
  const lines = whole.toString('base64').replaceAll(/.{1,64}/g, '$&\n');
  return `-----BEGIN CERTIFICATE-----\n${lines}-----END CERTIFICATE-----\n`;
}

/** OpenSSL parses it first, so only a well-formed certificate is taken apart here. */
export function fieldsOf(pem: string): Fields {
  const none = sequence();
  const [body = none] = partsOf(parseCertificate(pem).raw);
  const parts = partsOf(body);
  // Version 1 does not say which it is, and has no extensions.
  const [, , , validity = none, subject = none, publicKey = none, ...optional] =
    parts[0]?.[0] === tags.explicit ? parts.slice(1) : parts;
  const extensions = optional.filter(([tag]) => tag === tags.explicit + 3).flatMap(partsOf);
  return { subject, validity, publicKey, extensions: extensions.flatMap(partsOf) };
}

export function findExtension({ extensions }: Fields, name: ExtensionName): Buffer | undefined {
  const id = objectID(extensionIDs[name]);
  return extensions.find((each) => partsOf(each)[0]?.equals(id));
}

export function distinguishedName(commonName: string, organisations: string[] = []): Buffer {
  const attribute = (id: string, value: string): Buffer =>
    element(tags.set, sequence(objectID(id), element(tags.utf8String, Buffer.from(value))));
  return sequence(
    ...organisations.map((each) => attribute(attributeIDs.organisation, each)),
    attribute(attributeIDs.commonName, commonName),
  );
}

export function period(notBefore: Date, notAfter: Date): Buffer {
  return sequence(time(notBefore), time(notAfter));
}

export function authorityExtensions(keyID: Buffer): Buffer[] {
  return [
    extension('basicConstraints', sequence(yes), yes),
    // digitalSignature and keyCertSign
    extension('keyUsage', bits(Buffer.from([0b1000_0100]), 2), yes),
    extension('subjectKeyID', element(tags.octetString, keyID)),
  ];
}

export function leafExtensions(usages: (keyof typeof usageIDs)[], hosts: string[] = []): Buffer[] {
  return [
    extension('basicConstraints', sequence(), yes),
    // digitalSignature
    extension('keyUsage', bits(Buffer.from([0b1000_0000]), 7), yes),
    extension('extendedKeyUsage', sequence(...usages.map((usage) => objectID(usageIDs[usage])))),
    ...(hosts.length > 0 ? [extension('alternativeNames', sequence(...hosts.map(generalName)))] : []),
  ];
}

/** Copied, not computed: makers derive the ID in different ways, and OpenSSL refuses a chain in which it differs. */
export function issuerExtensions(issuer: Fields): Buffer[] {
  const own = findExtension(issuer, 'subjectKeyID');
  const value = own && partsOf(own).at(-1);
  if (!value) return [];
  return [extension('authorityKeyID', sequence(element(tags.implicit, contentOf(contentOf(value)))))];
}

function extension(name: ExtensionName, value: Buffer, ...critical: Buffer[]): Buffer {
  return sequence(objectID(extensionIDs[name]), ...critical, element(tags.octetString, value));
}

function generalName(host: string): Buffer {
  return isIP(host)
    ? element(tags.implicit + 7, Buffer.from(ipaddr.parse(host).toByteArray()))
    : element(tags.implicit + 2, Buffer.from(host));
}

function bits(bytes: Buffer, unused = 0): Buffer {
  return element(tags.bitString, Buffer.from([unused]), bytes);
}
