import { join } from 'node:path';
import { expect, test } from 'vitest';
import { capturedLog } from '../../../test/support/captured-log.ts';
import { eventually } from '../../../test/support/eventually.ts';
import { folderWith, testController } from '../../../test/support/loopback.ts';
import { CheckedKey, type Timing } from './checked-key.ts';
import { KmsError, within } from './cloud-key.ts';
import { readConfig } from './config.ts';

const never = 2 ** 30;
const seed = Buffer.alloc(32, 1);

function setUp(timing: Partial<Timing> = {}) {
  const cloud = {
    version: 'v1',
    padding: 0,
    wraps: 0,
    failure: undefined as Error | undefined,
    async wrap(plaintext: Buffer) {
      cloud.wraps++;
      return Buffer.concat([plaintext, Buffer.alloc(cloud.padding)]);
    },
    async unwrap(ciphertext: Buffer) {
      if (cloud.failure) throw cloud.failure;
      return { plaintext: ciphertext.subarray(0, 32), keyID: cloud.version };
    },
  };
  const { log, text } = capturedLog();
  const key = new CheckedKey('a', cloud, log, { healthyMs: never, failingMs: 1, settleMs: never, ...timing });
  void key.watch(testController().signal);
  return {
    cloud,
    logged: text,
    status: () => within(5000, (deadline) => key.status(deadline)),
    encrypt: (plaintext = seed) => within(5000, (deadline) => key.encrypt(plaintext, deadline)),
    decrypt: () => within(5000, (deadline) => key.decrypt(seed, deadline)),
  };
}

test('Status waits for the first check, and costs no call of its own', async () => {
  const { cloud, status } = setUp();
  for (let asked = 0; asked < 5; asked++) expect(await status()).toEqual({ healthz: 'ok', keyID: 'v1' });
  expect(cloud.wraps).toBe(1);
});

test('a failed call brings a check forward, the key ID stays, and the outage passes by itself', async () => {
  const { cloud, status, decrypt } = setUp();
  await status();
  cloud.failure = new KmsError('it is down');
  await expect(decrypt()).rejects.toThrow('it is down');
  await eventually(async () => expect(await status()).toEqual({ healthz: 'it is down', keyID: 'v1' }));
  cloud.failure = undefined;
  await eventually(async () => expect(await status()).toEqual({ healthz: 'ok', keyID: 'v1' }));
});

test('an unforeseen error reaches neither Status nor the log', async () => {
  const { cloud, status, logged } = setUp({ healthyMs: 2 });
  cloud.failure = new TypeError('private');
  await eventually(async () => expect((await status()).healthz).toBe('the plug-in failed with TypeError'));
  expect(logged()).not.toContain('private');
});

test.each([
  [never, 'v2'],
  [0, 'v1'],
])(
  'with %i ms to settle, a return to the earlier version leaves the key ID at %s',
  async (settleMs, last) => {
    const { cloud, status, encrypt } = setUp({ settleMs });
    await status();
    for (const [version, keyID] of [
      ['v2', 'v2'],
      ['v1', last],
    ]) {
      cloud.version = version;
      expect((await encrypt()).keyID).toBe(version);
      expect((await status()).keyID).toBe(keyID);
    }
  },
);

test('a seed is not handed over if it came back changed, or is too long to store', async () => {
  const { cloud, encrypt } = setUp();
  await expect(encrypt(Buffer.alloc(33))).rejects.toThrow('came back changed');
  cloud.padding = 1000;
  await expect(encrypt()).rejects.toThrow('longer than the 1024 bytes');
});

test('a faulty configuration is refused without being quoted', async () => {
  const key = { provider: 'AWS', arn: 'a', region: 'r', roleARN: 'r' };
  const entry = { name: 'a', socket: '/run/a', key };
  const withKeys = (...keys: object[]) =>
    `\uFEFF${JSON.stringify({ issuer: 'i', signingKeyFile: 'k', keys })}\r\n`;
  const folder = await folderWith({
    cut: '{"apiKey": private',
    partial: withKeys({ ...entry, key: { ...key, region: undefined } }),
    twice: withKeys(entry, { ...entry, name: 'b' }),
  });
  await expect(readConfig(join(folder, 'cut'))).rejects.toThrow(/cut is not JSON$/);
  await expect(readConfig(join(folder, 'partial'))).rejects.toThrow('keys.0.key.region');
  await expect(readConfig(join(folder, 'twice'))).rejects.toThrow('/run/a to more than one key');
});
