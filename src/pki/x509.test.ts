// What we write is read back by OpenSSL, and by a library that shares no code with it.
// oxlint-disable-next-line import/no-unassigned-import -- @peculiar/x509 throws on import without it.
import 'reflect-metadata';
import { X509Certificate } from 'node:crypto';
import { isIP } from 'node:net';
import * as x509 from '@peculiar/x509';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { foreignCA, rsa } from '../../test/support/foreign-ca.ts';
import { forAll } from '../../test/support/properties.ts';
import { createSigner, crossSign, hasNameConstraints, issueCertificate } from './certificates.ts';
import { element, partsOf, sequence, tags } from './der.ts';
import { isIssuedBy } from './inspection.ts';

const signer = await createSigner('signer');
const keyIDOf = (pem) => new x509.X509Certificate(pem).getExtension(x509.SubjectKeyIdentifierExtension).keyId;
const issuerIDOf = (pem) =>
  new x509.X509Certificate(pem).getExtension(x509.AuthorityKeyIdentifierExtension).keyId;
const purposeOf = (pem) => {
  const read = new x509.X509Certificate(pem);
  const limits = read.getExtension(x509.BasicConstraintsExtension);
  const usage = read.getExtension(x509.KeyUsagesExtension);
  return { ca: limits.ca, usages: usage.usages, critical: limits.critical && usage.critical };
};

test('any request comes back as it was made, on either side of the year 2050', async () => {
  const name = fc.string({ unit: 'grapheme', minLength: 1, maxLength: 64 });
  // The deprecated form ::1.2.3.4 is read as ::ffff:1.2.3.4.
  const ipV6 = fc.ipV6().filter((text) => !/^::\d+\./.test(text));
  const request = fc.record({
    commonName: name,
    groups: fc.array(name, { maxLength: 4 }),
    hosts: fc.array(fc.oneof(fc.domain(), fc.ipV4(), ipV6), { maxLength: 30 }),
    usages: fc.subarray(['server', 'client'], { minLength: 1 }),
  });
  const now = fc.integer({ min: Date.UTC(2045, 0) / 1000, max: Date.UTC(2055, 0) / 1000 });
  await forAll(fc.tuple(request, now), async ([asked, seconds]) => {
    const { cert } = await issueCertificate(signer, asked, new Date(seconds * 1000));
    const [read, byOpenSSL] = [new x509.X509Certificate(cert), new X509Certificate(cert)];
    expect(read.subjectName.getField('CN')).toEqual([asked.commonName]);
    expect(read.subjectName.getField('O')).toEqual(asked.groups);
    expect([...read.getExtension(x509.ExtendedKeyUsageExtension).usages]).toEqual(
      asked.usages.map((usage) => x509.ExtendedKeyUsage[`${usage}Auth`]),
    );
    expect(Date.parse(byOpenSSL.validFrom) / 1000).toBe(seconds - 3600);
    expect(Date.parse(byOpenSSL.validTo) / 1000).toBe(seconds + 365 * 86_400);
    expect(byOpenSSL.subjectAltName?.split(', ') ?? []).toHaveLength(asked.hosts.length);
    for (const host of asked.hosts)
      expect(isIP(host) ? byOpenSSL.checkIP(host) : byOpenSSL.checkHost(host)).toBe(host);
    expect(isIssuedBy(byOpenSSL, new X509Certificate(signer.cert))).toBe(true);
  });
});

test('only a signer may sign certificates', async () => {
  const { digitalSignature, keyCertSign } = x509.KeyUsageFlags;
  const leaf = await issueCertificate(signer, { commonName: 'leaf', usages: ['client'] });
  expect(purposeOf(signer.cert)).toEqual({
    ca: true,
    usages: digitalSignature | keyCertSign,
    critical: true,
  });
  expect(purposeOf(leaf.cert)).toEqual({ ca: false, usages: digitalSignature, critical: true });
  expect(issuerIDOf(leaf.cert)).toBe(keyIDOf(signer.cert));
});

test('name constraints are noticed', async () => {
  const permitsOnlyExample = Buffer.from('300da00b300982076578616d706c65', 'hex');
  const bound = await foreignCA({ extensions: [new x509.Extension('2.5.29.30', true, permitsOnlyExample)] });
  expect([bound, signer].map(({ cert }) => hasNameConstraints(cert))).toEqual([true, false]);
});

test("a CA that another signs again keeps its name, key and purpose, and names the other's key", async () => {
  const old = await foreignCA({ algorithm: rsa() });
  const link = crossSign(old, signer.cert);
  const leaf = await issueCertificate(signer, { commonName: 'leaf', usages: ['server'] });
  expect(isIssuedBy(new X509Certificate(leaf.cert), new X509Certificate(link))).toBe(true);
  expect(isIssuedBy(new X509Certificate(link), new X509Certificate(old.cert))).toBe(true);
  expect(purposeOf(link)).toEqual(purposeOf(signer.cert));
  expect([keyIDOf(link), issuerIDOf(link)]).toEqual([keyIDOf(signer.cert), keyIDOf(old.cert)]);
});

test('elements of any length are found again, and one that is cut short is refused', async () => {
  const length = fc.oneof(fc.nat(300), fc.integer({ min: 65_530, max: 65_540 }));
  await forAll(fc.array(length, { minLength: 1, maxLength: 4 }), (lengths) => {
    const parts = lengths.map((each) => element(tags.octetString, Buffer.alloc(each)));
    const whole = sequence(...parts);
    expect(partsOf(whole).map((part, index) => part.equals(parts[index]))).toEqual(parts.map(() => true));
    expect(() => partsOf(whole.subarray(0, -1))).toThrow(RangeError);
  });
});
