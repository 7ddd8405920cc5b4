import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { listen } from '../../test/support/loopback.ts';
import { Dialler } from '../kube/dialler.ts';
import { Registries } from './registries.ts';

const blob = { method: 'GET', path: 'blobs/one', expected: [200], signal: undefined };

/** A registry that wants a token, and sends every blob request on to a store. */
async function serve({ storeHost = '127.0.0.1', realm = '' } = {}) {
  const seen = { store: [], tokenRequests: [] };
  const storePort = await listen(
    createServer(({ headers }, response) => {
      seen.store.push(headers.authorization);
      response.end('content');
    }),
    storeHost,
  );
  const port = await listen(
    createServer((request, response) => {
      const { url, headers } = request;
      if (url.startsWith('/token')) {
        void text(request).then((body) => {
          seen.tokenRequests.push(headers.authorization ?? body);
          response.end(JSON.stringify({ access_token: 'granted' }));
        });
      } else if (headers.authorization === 'Bearer granted') {
        response.writeHead(307, { location: `http://${storeHost}:${storePort}/one` }).end();
      } else {
        const challenge = `Bearer realm="${realm || `http://${headers.host}/token`}",service="test"`;
        response.writeHead(401, { 'www-authenticate': challenge }).end();
      }
    }),
  );
  const read = async (credential = { username: 'me', password: 'secret' }) => {
    const dialler = new Dialler({ allow: ['127.0.0.1/32'] });
    const registries = new Registries({ dialler, keychain: () => credential });
    return text(await registries.call({ registry: `127.0.0.1:${port}`, repository: 'a' }, blob));
  };
  return { seen, read };
}

test('a redirect is followed, and the other host gets no credentials', async () => {
  const { seen, read } = await serve();
  expect(await read()).toBe('content');
  expect(seen).toEqual({ store: [undefined], tokenRequests: [`Basic ${btoa('me:secret')}`] });
});

test('an identity token is exchanged at the realm', async () => {
  const { seen, read } = await serve();
  expect(await read({ identityToken: 'refresh' })).toBe('content');
  expect(Object.fromEntries(new URLSearchParams(seen.tokenRequests[0]))).toMatchObject({
    refresh_token: 'refresh',
    scope: 'repository:a:pull',
  });
});

test('a redirect to an address that the dialler refuses is not followed', async () => {
  const { seen, read } = await serve({ storeHost: '127.0.0.2' });
  await expect(read()).rejects.toThrow('refusing to connect');
  expect(seen.store).toEqual([]);
});

test('nor is a token realm there', async () => {
  const { read } = await serve({ realm: 'https://127.0.0.2:1/token' });
  await expect(read()).rejects.toThrow('refusing to connect');
});
