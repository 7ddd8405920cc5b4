import { once } from 'node:events';
import { createServer as createHttpServer } from 'node:http';
import { createSecureServer } from 'node:http2';
import { createServer as createHttpsServer } from 'node:https';
import { connect, createServer, type Server } from 'node:net';
import { execFile } from 'node:child_process';
import { join } from 'node:path';
import type { Duplex } from 'node:stream';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { folderWith, listen } from '../../../test/support/loopback.ts';
import { createSigner, issueCertificate } from '../../pki/certificates.ts';
import { Client } from '../client.ts';

const signer = await createSigner('test-ca');
const hosts = ['127.0.0.1', 'api.invalid'];
const serving = await issueCertificate(signer, { commonName: 'test', hosts, usages: ['server'] });
// Only the proxy knows where this name leads.
const connection = { server: 'https://api.invalid:6443', ca: signer.cert };
const [password, encodedPassword] = ['p@ss', 'p%40ss'];

async function startBackend(): Promise<(client: Duplex) => void> {
  const port = await listen(createSecureServer(serving, (_, response) => response.end('reached')));
  return (client) => void client.pipe(connect(port, '127.0.0.1').on('error', () => undefined)).pipe(client);
}

async function startConnectProxy(server: Server): Promise<number> {
  const relay = await startBackend();
  server.on('connect', ({ url, headers }, client) => {
    const allowed =
      url === 'api.invalid:6443' && headers['proxy-authorization'] === `Basic ${btoa(`me:${password}`)}`;
    client.write(`HTTP/1.1 ${allowed ? 200 : 407} Whatever\r\n\r\n`);
    relay(client);
  });
  return listen(server);
}

async function startSocksProxy(): Promise<number> {
  const relay = await startBackend();
  const dialogue = [
    ['\x05\x02\x00\x02', '\x05\x02'],
    [`\x01\x02me\x04${password}`, '\x01\x00'],
    ['\x05\x01\x00\x03\x0bapi.invalid\x19\x2b', '\x05\x00\x00\x01\x00\x00\x00\x00\x00\x00'],
  ] as const;
  const converse = async (client: Duplex): Promise<unknown> => {
    for (const [expected, answer] of dialogue) {
      if (String(await once(client, 'data')) !== expected) return client.end('\x01\x01');
      for (const byte of answer) client.write(byte);
    }
    return relay(client);
  };
  return listen(createServer({ noDelay: true }, (client) => void converse(client).catch(() => undefined)));
}

async function fetchThrough(proxyUrl: string): Promise<string> {
  const client = new Client({ ...connection, proxyUrl });
  return client.request({ path: '/' }).finally(() => client.close());
}

test.each([
  ['http', () => startConnectProxy(createHttpServer())],
  ['socks5', startSocksProxy],
])('a proxy over %s resolves the name and takes a password, which no error shows', async (scheme, start) => {
  const host = `127.0.0.1:${await start()}`;
  expect(await fetchThrough(`${scheme}://me:${encodedPassword}@${host}`)).toBe('reached');
  const refused = fetchThrough(`${scheme}://me:wrong@${host}`);
  await expect(refused).rejects.toThrow(new RegExp(`proxy ${host}: .*user and password`));
  await expect(refused).rejects.not.toThrow('wrong');
});

test('a SOCKS proxy that hangs up is reported', async () => {
  const port = await listen(createServer((client) => client.resume().end('\x05')));
  await expect(fetchThrough(`socks5://127.0.0.1:${port}`)).rejects.toThrow('it closed the connection');
});

test('a proxy over https must be trusted, and an idle connection does not keep a process alive', async () => {
  const proxyUrl = `https://me:${encodedPassword}@127.0.0.1:${await startConnectProxy(createHttpsServer(serving))}`;
  await expect(fetchThrough(proxyUrl)).rejects.toThrow(/proxy .*certificate/);

  const script = `
    import { Client } from ${JSON.stringify(new URL('../client.ts', import.meta.url))};
    console.log(await new Client(${JSON.stringify({ ...connection, proxyUrl })}).request({ path: '/' }));`;
  const env = { ...process.env, NODE_EXTRA_CA_CERTS: join(await folderWith({ ca: signer.cert }), 'ca') };
  const args = ['--import=tsx', '--input-type=module', '--eval', script];
  expect((await promisify(execFile)(process.execPath, args, { env, timeout: 25_000 })).stdout).toBe(
    'reached\n',
  );
});
