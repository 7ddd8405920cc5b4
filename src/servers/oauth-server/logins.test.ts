import { createServer } from 'node:http';
import { expect, onTestFinished, test, vi } from 'vitest';
import { capturedLog } from '../../../test/support/captured-log.ts';
import { listen } from '../../../test/support/loopback.ts';
import { Client } from '../../kube/client.ts';
import { Logins } from './logins.ts';

test('a user name or password of over 1024 bytes is refused before anything is checked or stored', async () => {
  const [onRequest, checkPassword] = [vi.fn(), vi.fn()];
  const client = new Client({ server: `http://127.0.0.1:${await listen(createServer(onRequest))}` });
  onTestFinished(() => client.close());
  const logins = new Logins({ client, issuer: 'https://login.test', log: capturedLog().log });
  const provider = { name: 'people', type: 'HTPasswd', checkPassword };
  const long = `${'é'.repeat(512)}x`;
  const refusal = { status: 400, message: 'A user name or password may have at most 1024 bytes.' };
  await expect(logins.withPassword({}, provider, long, 'secret')).rejects.toMatchObject(refusal);
  await expect(logins.withPassword({}, provider, 'ann', long)).rejects.toMatchObject(refusal);
  expect(checkPassword).not.toHaveBeenCalled();
  expect(onRequest).not.toHaveBeenCalled();
});
