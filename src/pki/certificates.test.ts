import { X509Certificate } from 'node:crypto';
import { expect, test } from 'vitest';
import { createSigner, issueCertificate } from './certificates.ts';
import { isCurrent } from './inspection.ts';

const signer = await createSigner('signer');
const request = {
  commonName: 'server',
  hosts: ['api.example.com', '10.0.0.1', 'fd00::1'],
  usages: ['server'],
};

test('OpenSSL finds the names and addresses in an ECDSA certificate, and no others', async () => {
  const certificate = new X509Certificate((await issueCertificate(signer, request)).cert);
  expect(certificate.publicKey.asymmetricKeyDetails).toEqual({ namedCurve: 'prime256v1' });
  expect(certificate.checkIssued(new X509Certificate(signer.cert))).toBe(true);
  expect(certificate.subjectAltName).toBe(
    'DNS:api.example.com, IP Address:10.0.0.1, IP Address:FD00:0:0:0:0:0:0:1',
  );
  expect(certificate.ca).toBe(false);
});

test('a comma in a name cannot add a group', async () => {
  const { cert } = await issueCertificate(signer, { commonName: 'me, O=system:masters', usages: ['client'] });
  expect({ ...new X509Certificate(cert).toLegacyObject().subject }).toEqual({ CN: 'me, O=system:masters' });
});

test('a certificate is current until two thirds of its life have passed', async () => {
  const pair = await issueCertificate(signer, request, new Date('2030-01-01'));
  expect(isCurrent(pair, signer.cert, new Date('2030-08-15'))).toBe(true);
  expect(isCurrent(pair, signer.cert, new Date('2030-09-15'))).toBe(false);
});

test("a certificate is not current if it is damaged, another signer's, or has another's key", async () => {
  const pair = await issueCertificate(signer, request);
  expect(isCurrent({ ...pair, cert: 'text' }, signer.cert)).toBe(false);
  expect(isCurrent({ ...pair, key: signer.key }, signer.cert)).toBe(false);
  expect(isCurrent(pair, (await createSigner('signer')).cert)).toBe(false);
});
