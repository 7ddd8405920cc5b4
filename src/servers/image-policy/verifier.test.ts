// What the real registry in the integration tests does not serve: the extension and referrers APIs, and bad replies.
import { generateKeyPairSync, sign } from 'node:crypto';
import { createServer } from 'node:http';
import { deflateSync } from 'node:zlib';
import * as openpgp from 'openpgp';
import { expect, test } from 'vitest';
import { listen, testController } from '../../../test/support/loopback.ts';
import { Dialler } from '../../kube/dialler.ts';
import { buildImage, imageOf, jsonContent, type Content } from '../../oci/image.ts';
import { Verifier } from './verifier.ts';

const { manifest } = buildImage('amd64', [], {});
const { digest } = manifest;
const bytesOf = (content: Content): Buffer => Buffer.concat([...content.open()]);
const newKey = (options = {}) =>
  openpgp.generateKey({ userIDs: [{ name: 'release' }], format: 'object', ...options });
const signedBy = { requirements: [{ type: 'signedBy', keySecret: 'keys' }] };

async function setUp() {
  const files = new Map<string, string | Buffer>(
    ['1', digest].map((each) => [`/v2/app/manifests/${each}`, bytesOf(manifest)]),
  );
  const server = createServer(({ url = '' }, reply) => {
    if (url.startsWith('/moved/'))
      return reply.writeHead(302, { location: url.replace('/moved/', '/store/') }).end();
    return reply.writeHead(files.has(url) ? 200 : 404).end(files.get(url));
  });
  const host = `127.0.0.1:${await listen(server)}`;
  const image = `${host}/app:1`;
  const verifier = new Verifier({ dialler: new Dialler({ allow: ['127.0.0.1/32'] }) }, []);
  return {
    files,
    host,
    image,
    judge: (policy: object, key = '', { name = image, rule = '*', maxAgeMs = -1 } = {}): Promise<string> => {
      const readSecret = async () => ({ origin: 'Secret keys', values: { key } });
      const access = { keychains: async () => [], maxAgeMs, signal: testController().signal };
      return verifier.judge(
        name,
        [{ origin: 'the test', rules: [{ name: rule, policy }], readSecret }],
        access,
      );
    },
    signature: async (
      signingKeys: openpgp.PrivateKey,
      { critical = {}, optional = {}, date = new Date() } = {},
    ): Promise<Buffer> => {
      const claim = {
        critical: {
          type: 'atomic container signature',
          image: { 'docker-manifest-digest': digest },
          identity: { 'docker-reference': image },
          ...critical,
        },
        optional,
      };
      const message = await openpgp.createMessage({ binary: Buffer.from(JSON.stringify(claim)) });
      const signed = await openpgp.sign({ message, signingKeys, date, format: 'binary' });
      // A compressed packet, as gpg writes it.
      return Buffer.concat([Buffer.from([0xa3, openpgp.enums.compression.zlib]), deflateSync(signed)]);
    },
    publish: (...signatures: Buffer[]): void => {
      const listed = signatures.map((each) => ({
        schemaVersion: 2,
        type: 'atomic',
        content: each.toString('base64'),
      }));
      files.set(`/extensions/v2/app/signatures/${digest}`, JSON.stringify({ signatures: listed }));
    },
  };
}

test("signatures are read from the registry's extension API, past damaged ones, with a key saved on Windows", async () => {
  const { judge, image, publish, signature } = await setUp();
  const { privateKey, publicKey } = await newKey();
  publish(Buffer.from('rubbish'), await signature(privateKey));
  const key = `\uFEFF\r\n${publicKey.armor().replaceAll('\n', '\r\n')}`;
  expect(await judge({ simple: signedBy }, key)).toBe(`${image}@${digest}`);
});

test('a lookaside store may redirect, is held to a size, and is not dialled in a refused range', async () => {
  const { judge, files, host, image, signature } = await setUp();
  const { privateKey, publicKey } = await newKey();
  const from = (storeURL: string) => judge({ simple: { ...signedBy, storeURL } }, publicKey.armor());
  const path = `/store/app@${digest.replace(':', '=')}/signature-1`;
  files.set(path, await signature(privateKey));
  expect(await from(`http://${host}/moved/`)).toBe(`${image}@${digest}`);
  await expect(from(`http://${host.replace('.1:', '.2:')}/store`)).rejects.toThrow(
    'is in the loopback range',
  );
  files.set(path, Buffer.alloc(65 << 10));
  await expect(from(`http://${host}/store`)).rejects.toThrow('sent a signature larger than 64 KiB');
});

test('a signature does not count if it has an unknown critical field, inflates past the limit, or its key is no longer valid', async () => {
  const { judge, publish, signature } = await setUp();
  const check = (key: openpgp.Key) => judge({ simple: signedBy }, key.armor());
  const { privateKey, publicKey } = await newKey();
  publish(await signature(privateKey, { critical: { onlyOn: 'Mondays' } }));
  await expect(check(publicKey)).rejects.toThrow('is not a container signature');
  publish(await signature(privateKey, { optional: { padding: ' '.repeat(1 << 20) } }));
  await expect(check(publicKey)).rejects.toThrow('none of its simple signatures');

  publish(await signature(privateKey));
  await expect(
    check((await openpgp.revokeKey({ key: privateKey, format: 'object' })).publicKey),
  ).rejects.toThrow('revoked');
  const date = new Date('2020-01-01');
  const old = await newKey({ date, keyExpirationTime: 3600 });
  publish(await signature(old.privateKey, { date }));
  await expect(check(old.publicKey)).rejects.toThrow('expired');
});

test('a success is remembered for its digest and keys, and for a limited time', async () => {
  const { judge, image, publish, signature } = await setUp();
  const [ours, other] = await Promise.all([newKey(), newKey()]);
  const check = ({ publicKey }, maxAgeMs: number) =>
    judge({ simple: signedBy }, publicKey.armor(), { maxAgeMs });
  publish(await signature(ours.privateKey));
  await check(ours, 60_000);
  publish();
  expect(await check(ours, 60_000)).toBe(`${image}@${digest}`);
  await expect(check(other, 60_000)).rejects.toThrow('has no simple signature');
  await expect(check(ours, -1)).rejects.toThrow('has no simple signature');
});

test('a cosign bundle is found through the referrers API', async () => {
  const { judge, files, image } = await setUp();
  const { privateKey, publicKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  const payloadType = 'application/vnd.in-toto+json';
  const payload = JSON.stringify({
    predicateType: 'https://sigstore.dev/cosign/sign/v1',
    subject: [{ digest: { sha256: digest.slice(7) } }],
  });
  const sig = sign(
    'sha256',
    Buffer.from(`DSSEv1 28 ${payloadType} ${payload.length} ${payload}`),
    privateKey,
  ).toString('base64');
  const bundle = jsonContent('application/vnd.dev.sigstore.bundle.v0.3+json', {
    dsseEnvelope: { payload: btoa(payload), payloadType, signatures: [{ sig }] },
  });
  const referrer = imageOf(jsonContent('application/vnd.oci.empty.v1+json', {}), [bundle]).manifest;
  files.set(`/v2/app/referrers/${digest}`, JSON.stringify({ schemaVersion: 2, manifests: [referrer] }));
  files.set(`/v2/app/manifests/${referrer.digest}`, bytesOf(referrer));
  files.set(`/v2/app/blobs/${bundle.digest}`, bytesOf(bundle));
  const key = publicKey.export({ type: 'spki', format: 'pem' });
  expect(await judge({ cosign: { keySecret: 'keys' } }, key)).toBe(`${image}@${digest}`);
});

test('another digest cannot borrow a tag that a rule lets through', async () => {
  const { judge, image } = await setUp();
  const beside = (each: string) => judge({}, '', { name: `${image}@${each}`, rule: image });
  expect(await beside(digest)).toBe(`${image}@${digest}`);
  await expect(beside(`sha256:${'0'.repeat(64)}`)).rejects.toThrow(
    'the rule is for the tag 1, which names another digest',
  );
});

test('only the first 32 signatures are read', async () => {
  const { judge, image, publish, signature } = await setUp();
  const { privateKey, publicKey } = await newKey();
  const good = await signature(privateKey);
  const after = (count: number) => {
    publish(...Array(count).fill(Buffer.from('rubbish')), good);
    return judge({ simple: signedBy }, publicKey.armor());
  };
  expect(await after(31)).toBe(`${image}@${digest}`);
  await expect(after(32)).rejects.toThrow('signature');
});
