import { createServer } from 'node:http';
import { expect, test } from 'vitest';
import { listen } from '../../test/support/loopback.ts';
import { imageOf, jsonContent, mediaTypes } from './image.ts';
import { RegistryPusher } from './push.ts';

const image = imageOf(jsonContent(mediaTypes.config, {}), []);

/** A registry that has every blob and no manifest, and refuses the tag `bad`. */
async function serve() {
  const requests = [];
  const port = await listen(
    createServer((request, response) => {
      const { method, url } = request.resume();
      if (url.includes('/manifests/')) requests.push(`${method} ${url.split('/').at(-1)}`);
      if (method === 'PUT') response.statusCode = url.endsWith('/bad') ? 400 : 201;
      else if (url.includes('/manifests/')) response.statusCode = 404;
      response.end();
    }),
  );
  return { requests, pusher: new RegistryPusher(`http://127.0.0.1:${port}`) };
}

test('pushes to one repository take turns, and one that fails stops no other', async () => {
  const { requests, pusher } = await serve();
  const results = await Promise.allSettled(['a', 'bad', 'b'].map((tag) => pusher.push('etcd', tag, image)));
  expect(results.map(({ status }) => status)).toEqual(['fulfilled', 'rejected', 'fulfilled']);
  expect(requests).toEqual(['HEAD a', 'PUT a', 'HEAD bad', 'PUT bad', 'HEAD b', 'PUT b']);
});
