import { randomBytes, createHash } from 'node:crypto';
import { readdir, readFile } from 'node:fs/promises';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { test, expect } from 'vitest';
import { capturedLog } from '../../../test/support/captured-log.ts';
import { freePort } from '../../../test/support/daemon.ts';
import { eventually } from '../../../test/support/eventually.ts';
import { folderWith, testController, listen } from '../../../test/support/loopback.ts';
import { Dialler } from '../../kube/dialler.ts';
import { Http } from '../../oci/http.ts';
import { createSigner, issueCertificate } from '../../pki/certificates.ts';
import { receive, download } from './receiver.ts';

const database = randomBytes(100_000);
const snapshot = Buffer.concat([database, createHash('sha256').update(database).digest()]);

test('an upload that is not whole leaves no file, and the next one is taken', async () => {
  const [folder, port] = [await folderWith(), await freePort()];
  const received = receive(join(folder, 'db'), port, capturedLog().log, testController().signal);
  const upload = (body) => fetch(`http://127.0.0.1:${port}`, { method: 'PUT', body });
  expect((await eventually(() => upload(snapshot.subarray(0, -1)))).status).toBe(422);
  expect(await readdir(folder)).toEqual([]);
  expect((await upload(snapshot)).status).toBe(204);
  await received;
  expect((await readFile(join(folder, 'db'))).equals(snapshot)).toBe(true);
});

test('a download follows a redirect, but not to plain HTTP, and no error shows the signature', async () => {
  const signer = await createSigner('authority');
  const serving = await issueCertificate(signer, {
    commonName: 'store',
    hosts: ['127.0.0.1'],
    usages: ['server'],
  });
  const redirects = { '/moved': '/snapshot', '/plain': 'http://127.0.0.1:1/' };
  const server = createServer(serving, ({ url }, response) => {
    if (url in redirects) response.writeHead(302, { location: redirects[url] }).end();
    else response.writeHead(url === '/snapshot' ? 200 : 403).end(snapshot);
  });
  const host = `127.0.0.1:${await listen(server)}`;
  const file = join(await folderWith(), 'db');
  const http = new Http({ dialler: new Dialler({ allow: ['127.0.0.0/8'] }), ca: signer.cert });
  const from = (path) => download(file, `https://${host}${path}`, http, testController().signal);
  await expect(from('/plain')).rejects.toThrow('not at an https://');
  await expect(from('/old?signature=hunter2')).rejects.toThrow(
    new Error(`${host} answered with HTTP 403; a signed URL may have expired`),
  );
  await from('/moved');
  expect((await readFile(file)).equals(snapshot)).toBe(true);
});
