import { createPrivateKey, X509Certificate } from 'node:crypto';
import { expect, test } from 'vitest';
import { ecdsa, foreignCA, rsa } from '../../test/support/foreign-ca.ts';
import { authorityOf, validityProblem } from './authority.ts';
import { issueCertificate } from './certificates.ts';
import { isCurrent } from './inspection.ts';

const request = { commonName: 'client', usages: ['client'] };
const root = await foreignCA({ name: 'root' });
const intermediate = await foreignCA({ issuer: root });

test.each([
  ['RSA', rsa()],
  ['P-384', ecdsa('P-384')],
  ['P-521', ecdsa('P-521')],
])('OpenSSL accepts what a foreign %s CA issues', async (_, algorithm) => {
  const ca = await foreignCA({ algorithm });
  const leaf = await issueCertificate(authorityOf(ca), request);
  expect(new X509Certificate(leaf.cert).checkIssued(new X509Certificate(ca.cert))).toBe(true);
  expect(isCurrent(leaf, ca.cert)).toBe(true);
});

test("an intermediate is found by its key, and its root's other clients are not let in", () => {
  const cert = `subject=root\n${root.cert}\n\n${intermediate.cert}`;
  expect(authorityOf({ cert, key: intermediate.key })).toMatchObject({
    cert: intermediate.cert,
    bundle: root.cert + intermediate.cert,
    clientBundle: intermediate.cert,
  });
});

test('of a CA that is there twice, the renewed certificate signs', async () => {
  const renewed = await foreignCA({ name: 'root', keys: root.keys, notAfter: new Date('2099-01-01') });
  expect(authorityOf({ cert: root.cert + renewed.cert, key: root.key }).cert).toBe(renewed.cert);
});

test('each way of being unusable is named', async () => {
  const locked = createPrivateKey(root.key).export({
    type: 'pkcs8',
    format: 'pem',
    cipher: 'aes-128-cbc',
    passphrase: 'secret',
  });
  for (const [pair, problem] of [
    [{ ...root, cert: 'text' }, 'no certificate'],
    [{ ...root, cert: root.cert + root.cert.slice(0, 100) }, 'damaged'],
    [{ ...root, key: locked }, 'no passphrase'],
    [{ ...root, key: intermediate.key }, "not its certificate's"],
    [await foreignCA({ algorithm: rsa(1024) }), 'at least 2048 bits'],
    [await issueCertificate(root, request), 'not a CA'],
    [intermediate, 'without its root'],
  ])
    expect(authorityOf(pair).problem).toContain(problem);

  expect(validityProblem(root)).toBeUndefined();
  expect(validityProblem(root, new Date('2199-01-01'))).toContain('expired');
  expect(validityProblem(root, new Date('2001-01-01'))).toContain('not valid until');
});
