import { randomBytes } from 'node:crypto';
import { expect, onTestFinished, test, vi } from 'vitest';
import { eventually } from '../../../test/support/eventually.ts';
import { startKeyProtect } from '../../../test/support/key-protect.ts';
import { Dialler } from '../../kube/dialler.ts';
import { problemOf, within } from './cloud-key.ts';
import { keyProtectKey } from './key-protect.ts';
import { postThrough } from './post.ts';

const seed = randomBytes(32);

async function setUp() {
  const cloud = await startKeyProtect();
  onTestFinished(() => cloud.stop());
  const { url, apiKey, instanceID, ca } = cloud;
  const crkID = await cloud.createKey();
  const post = postThrough(new Dialler({ allow: ['127.0.0.1/32'] }), ca);
  const client = (changes: object = {}, through = post) => {
    const settings = { crkID, instanceID, correlationID: 'prod', url, iamURL: url, apiKey, ...changes };
    const key = keyProtectKey({ provider: 'IBMCloud', ...settings }, through);
    return {
      wrap: (ms = 20_000) => within(ms, (deadline) => key.wrap(seed, deadline)),
      unwrap: (ciphertext: Buffer) => within(20_000, (deadline) => key.unwrap(ciphertext, deadline)),
    };
  };
  return { cloud, crkID, client };
}

const failure = (call: Promise<unknown>): Promise<string> => call.then(() => 'it worked', problemOf);

test('values wrapped before and after a rotation come back, each with the version that wrapped it', async () => {
  const { cloud, crkID, client } = await setUp();
  const key = client({ url: `${cloud.url}/api/v2/`, apiKey: `\uFEFF${cloud.apiKey}\r\n` });
  const [before] = await Promise.all([key.wrap(), key.wrap()]);
  const first = await key.unwrap(before);
  cloud.rotateKey(crkID);
  const second = await key.unwrap(await key.wrap());

  expect([first.plaintext, second.plaintext]).toEqual([seed, seed]);
  expect(second.keyID).not.toBe(first.keyID);
  expect(await key.unwrap(before)).toEqual(first);
  expect(cloud.requests.token).toBe(1);
  expect([...cloud.correlationIDs]).toEqual(['prod']);
});

test('a token is renewed before it expires, after it has expired, and when it is refused', async () => {
  const { cloud, client } = await setUp();
  const key = client();
  await key.wrap();
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => void vi.useRealTimers());

  vi.setSystemTime(Date.now() + 50 * 60_000);
  await key.wrap();
  await eventually(() => expect(cloud.requests).toMatchObject({ token: 2, wrap: 2 }));
  await key.wrap();
  vi.setSystemTime(Date.now() + 61 * 60_000);
  await key.wrap();
  expect(cloud.requests).toMatchObject({ token: 3, wrap: 4 });
  cloud.revokeTokens();
  await key.wrap();
  expect(cloud.requests).toMatchObject({ token: 4, wrap: 6 });
});

test('throttling and server errors are retried four times, and never past the deadline', async () => {
  const { cloud, client } = await setUp();
  const key = client();
  const busy = (status: number, seconds = 0) => ({
    status,
    headers: { 'retry-after': `${seconds}` },
    body: '',
  });
  cloud.interruptions.push(busy(429), busy(500), busy(503));
  await key.wrap();
  expect(cloud.requests.token).toBe(4);

  cloud.interruptions.push(...Array.from({ length: 5 }, () => busy(502)));
  expect(await failure(key.wrap())).toBe('Key Protect answered HTTP 502');
  cloud.interruptions.push(busy(429, 25));
  expect(await failure(key.wrap())).toBe('Key Protect answered HTTP 429');
  cloud.interruptions.push(busy(501));
  expect(await failure(key.wrap())).toBe('Key Protect answered HTTP 501');
  expect(cloud.requests.wrap).toBe(8);
});

test('a failure names its cause and quotes neither a reply nor the API key', async () => {
  const { cloud, crkID, client } = await setUp();
  const host = new URL(cloud.url).host;
  const key = client();
  const answering = (status: number, body: string, headers = {}) => {
    cloud.interruptions.push({ status, body, headers });
    return failure(key.wrap());
  };
  expect(await failure(key.unwrap(Buffer.from('junk')))).toBe(
    'Key Protect answered HTTP 422 (UNPROCESSABLE_CIPHERTEXT_ERR)',
  );
  expect(await answering(400, '{"errorCode":"Not an identifier"}')).toBe('Key Protect answered HTTP 400');
  expect(await answering(307, '', { location: `${cloud.url}/identity/token` })).toBe(
    'Key Protect answered HTTP 307',
  );
  expect(await answering(200, '<p>private')).toBe(
    'the reply is not one that Key Protect gives; check its URL',
  );
  expect(await answering(200, 'x'.repeat(70_000))).toBe(`the reply from ${host} is larger than 65536 bytes`);
  expect(await failure(client({ apiKey: 'wrong' }).wrap())).toBe(
    'IBM Cloud IAM answered HTTP 400 (BXNIM0415E)',
  );
  expect(await failure(client({ instanceID: 'other' }).wrap())).toBe(
    'Key Protect answered HTTP 401 (UNAUTHORIZED_ERR)',
  );
  expect(await failure(client({ correlationID: 'a\nb' }).wrap())).toBe(
    'its correlationID is not printable ASCII',
  );
  expect(await failure(client({ iamURL: `http://${host}` }).wrap())).toBe(
    `the endpoint at ${host} is not an https URL`,
  );
  cloud.setKeyEnabled(crkID, false);
  expect(await failure(key.wrap())).toBe('Key Protect answered HTTP 409 (KEY_ACTION_INVALID_STATE_ERR)');
});

test('nothing is sent to a refused address or to a server that is not trusted', async () => {
  const { cloud } = await setUp();
  const request = { url: new URL('/identity/token', cloud.url), headers: {}, body: seed, signal: undefined };
  expect(await failure(postThrough(new Dialler(), cloud.ca)(request))).toContain('is in the loopback range');
  expect(await failure(postThrough(new Dialler({ allow: ['127.0.0.1/32'] }), undefined)(request))).toContain(
    'its certificate is not signed by a trusted CA',
  );
  expect(cloud.requests.token).toBe(0);
});
