// What moto cannot show. The SDK's requests are answered in this process, and nothing is dialled.
import { generateKeyPairSync, type KeyObject } from 'node:crypto';
import { join } from 'node:path';
import { jwtVerify } from 'jose';
import { expect, test } from 'vitest';
import { folderWith } from '../../../test/support/loopback.ts';
import { awsKey } from './aws-kms.ts';
import { KmsError, problemOf, within } from './cloud-key.ts';
import type { Post, Request } from './post.ts';
import { webIdentityToken } from './web-identity.ts';

const issuer = 'https://issuer.example';
const arn = 'arn:aws:kms:us-east-1:123456789012:key/one';
const credentials = `<AssumeRoleWithWebIdentityResponse><AssumeRoleWithWebIdentityResult><Credentials>
  <AccessKeyId>ASIA1</AccessKeyId><SecretAccessKey>s</SecretAccessKey><SessionToken>t</SessionToken>
</Credentials></AssumeRoleWithWebIdentityResult></AssumeRoleWithWebIdentityResponse>`;
const decrypted = JSON.stringify({ KeyId: arn, Plaintext: btoa('seed'), KeyMaterialId: 'abc' });

async function identityWith(key: KeyObject, type: 'pkcs1' | 'pkcs8' | 'sec1' = 'pkcs8') {
  const pem = `\uFEFF${key.export({ type, format: 'pem' }).toString().replaceAll('\n', '\r\n')}`;
  return { issuer, signingKeyFile: join(await folderWith({ key: pem }), 'key') };
}

/** KMS gives `replies` in turn, and then succeeds. */
async function decrypt(replies: ([number, string] | Error)[], changes: object = {}, fips = false) {
  const requests: Request[] = [];
  const post: Post = async (request) => {
    requests.push(request);
    const next = request.headers['x-amz-target'] ? (replies.shift() ?? [200, decrypted]) : [200, credentials];
    if (next instanceof Error) throw next;
    return { status: Number(next[0]), headers: {}, body: Buffer.from(String(next[1])) };
  };
  const identity = await identityWith(generateKeyPairSync('ec', { namedCurve: 'P-256' }).privateKey);
  const settings = { arn, region: 'us-east-1', roleARN: 'arn:aws:iam::123456789012:role/kms', ...changes };
  const key = awsKey({ provider: 'AWS', ...settings }, { identity, fips, post });
  const outcome = await within(20_000, (deadline) => key.unwrap(Buffer.from('wrapped'), deadline)).then(
    ({ keyID }) => keyID,
    problemOf,
  );
  return { outcome, requests, hosts: requests.map(({ url }) => url.host.split('.')[0]) };
}

test('the key ID names the key material, and only a key that is no alias is named to Decrypt', async () => {
  const { outcome, requests } = await decrypt([]);
  expect(outcome).toBe(`${arn}#abc`);
  const sent = { CiphertextBlob: btoa('wrapped'), EncryptionContext: { purpose: 'kubernetes-kms-v2' } };
  expect(JSON.parse(requests[1].body.toString())).toEqual({ ...sent, KeyId: arn });
  const byAlias = await decrypt([], { arn: arn.replace('key/', 'alias/') });
  expect(JSON.parse(byAlias.requests[1].body.toString())).toEqual(sent);
});

test('FIPS mode picks the FIPS endpoints, except where one is given', async () => {
  expect((await decrypt([])).hosts).toEqual(['sts', 'kms']);
  expect((await decrypt([], {}, true)).hosts).toEqual(['sts-fips', 'kms-fips']);
  expect((await decrypt([], { endpoint: 'https://own.example' }, true)).hosts).toEqual(['sts-fips', 'own']);
});

test("a user's key signs the calls, and STS is not asked", async () => {
  const key = { accessKeyId: 'AKIAUSER', secretAccessKey: 's' };
  const { outcome, hosts, requests } = await decrypt([], { roleARN: undefined, credentials: key });
  expect({ outcome, hosts }).toEqual({ outcome: `${arn}#abc`, hosts: ['kms'] });
  expect(requests[0].headers.authorization).toContain('Credential=AKIAUSER/');
});

test('an expired session is replaced, and a dropped connection is retried', async () => {
  const expired = await decrypt([[400, '{"__type":"ExpiredTokenException"}']]);
  expect(expired).toMatchObject({ outcome: `${arn}#abc`, hosts: ['sts', 'kms', 'sts', 'kms'] });
  const dropped = await decrypt([new KmsError('it closed the connection', { transient: true })]);
  expect(dropped).toMatchObject({ outcome: `${arn}#abc`, hosts: ['sts', 'kms', 'kms'] });
});

test.each([
  [
    400,
    '{"__type":"DisabledException","message":"private"}',
    'AWS KMS answered HTTP 400 (DisabledException)',
  ],
  [400, '{"__type":"private text"}', 'AWS KMS answered HTTP 400'],
  [403, '<p>private', 'AWS KMS answered HTTP 403'],
  [200, '<p>private', 'the reply is not one that AWS KMS gives; check its endpoint'],
])('HTTP %i with %s is reported without its text', async (status, body, problem) => {
  expect((await decrypt([[status, body]])).outcome).toBe(problem);
});

test.each([
  ['RS256', 'pkcs1', () => generateKeyPairSync('rsa', { modulusLength: 2048 })],
  ['ES256', 'pkcs8', () => generateKeyPairSync('ec', { namedCurve: 'P-256' })],
  ['ES384', 'sec1', () => generateKeyPairSync('ec', { namedCurve: 'P-384' })],
  ['ES512', 'sec1', () => generateKeyPairSync('ec', { namedCurve: 'P-521' })],
] as const)('the token is signed with %s by a key in %s', async (algorithm, type, generate) => {
  const { privateKey, publicKey } = generate();
  const token = await webIdentityToken(await identityWith(privateKey, type));
  const { payload } = await jwtVerify(token, publicKey, { issuer, algorithms: [algorithm] });
  expect(payload).toMatchObject({
    sub: 'system:serviceaccount:kube-system:kms-provider',
    aud: ['openshift'],
  });
});

test('a key that STS would not accept is refused by name', async () => {
  const identity = await identityWith(generateKeyPairSync('ed25519').privateKey);
  await expect(webIdentityToken(identity)).rejects.toThrow('neither RSA nor ECDSA');
});
