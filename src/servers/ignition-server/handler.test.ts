import { createServer } from 'node:http';
import { expect, test } from 'vitest';
import { capturedLog } from '../../../test/support/captured-log.ts';
import { listen } from '../../../test/support/loopback.ts';
import { payloadName, sealPayload } from '../../node-config/sealed-payload.ts';
import { ignitionHandler } from './handler.ts';

const stored = new Map([
  [payloadName('token-a'), sealPayload('token-a', '{"pool":"a"}')],
  [payloadName('token-b'), sealPayload('token-b', '{"pool":"b"}')],
  [payloadName('token-c'), sealPayload('token-a', '{"pool":"a"}')],
  [payloadName('expired'), sealPayload('expired', '{"pool":"a"}')],
]);

async function start() {
  const { log, text } = capturedLog();
  const expiry = (name) => (name === payloadName('expired') ? '2020-01-01T00:00:00Z' : undefined);
  const find = (name) =>
    stored.has(name) ? { sealed: stored.get(name), source: 'payload', expires: expiry(name) } : undefined;
  const served = [];
  const port = await listen(
    createServer(ignitionHandler({ find, served: (name) => served.push(name) }, log)),
  );
  const get = async (path, headers = {}, method = 'GET') => {
    const response = await fetch(`http://127.0.0.1:${port}${path}`, { headers, method });
    return [response.status, await response.text()];
  };
  return { get, served, logged: text };
}

const bearer = (token) => ({ authorization: `Bearer ${btoa(token)}` });

test('the token alone selects the config, and reaches no log', async () => {
  const { get, logged } = await start();
  expect(await get('/ignition', bearer('token-a'))).toEqual([200, '{"pool":"a"}']);
  expect(await get('/ignition', { ...bearer('token-b'), nodepool: 'clusters/a' })).toEqual([
    200,
    '{"pool":"b"}',
  ]);
  expect(logged()).toContain('"status":200');
  expect(logged()).not.toMatch(new RegExp(`token-a|${btoa('token-a')}`));
});

test.each([
  ['no header', {}, 401],
  ['a header that is not base64', { authorization: 'Bearer !!' }, 401],
  ['an unknown token', bearer('other'), 511],
  ['an expired token that is still stored', bearer('expired'), 511],
  ['the name that a payload is stored under', bearer(payloadName('token-a')), 511],
  ["a token whose entry holds another pool's payload", bearer('token-c'), 500],
])('%s gets no config', async (_, headers, status) => {
  const { get } = await start();
  expect(await get('/ignition', headers)).toEqual([status, expect.not.stringContaining('pool')]);
});

test('other paths and methods are refused', async () => {
  const { get } = await start();
  expect((await get('/', bearer('token-a')))[0]).toBe(404);
  expect((await get('/ignition', bearer('token-a'), 'POST'))[0]).toBe(405);
});

test('a fetch is put down to a machine only if it succeeded, and the name could be a key of the record', async () => {
  const { get, served } = await start();
  await get('/ignition', { ...bearer('other'), machine: 'stranger' });
  await get('/ignition', { ...bearer('token-a'), machine: '../odd name' });
  await get('/ignition', { ...bearer('token-a'), machine: 'pool-x7k2p' });
  expect(served).toEqual(['pool-x7k2p']);
});
