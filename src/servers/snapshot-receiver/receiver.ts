import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createWriteStream } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { createServer } from 'node:http';
import { pipeline } from 'node:stream/promises';
import type { Logger } from 'pino';
import { checkedSnapshot } from '../../etcd/snapshot.ts';
import { messageOf } from '../../kube/errors.ts';
import { bodyOf, type Http } from '../../oci/http.ts';

const maxRedirects = 5;

/** The file appears only once it is whole. */
async function save(snapshot: AsyncIterable<Buffer>, file: string): Promise<void> {
  const partial = `${file}.${randomUUID()}`;
  try {
    await pipeline(checkedSnapshot(snapshot), createWriteStream(partial, { mode: 0o660 }));
    await rename(partial, file);
  } finally {
    await rm(partial, { force: true });
  }
}

/** Takes uploads on loopback until one is whole. */
export async function receive(file: string, port: number, log: Logger, signal: AbortSignal): Promise<void> {
  const server = createServer({ requestTimeout: 0 }, (request, response) => {
    save(request.iterator({ destroyOnReturn: false }), file).then(
      () => response.writeHead(204).end(() => server.emit('saved')),
      (error: unknown) => {
        log.warn(`an upload failed: ${messageOf(error)}`);
        response.writeHead(422, { connection: 'close' }).end(messageOf(error));
      },
    );
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  log.info('waiting for a snapshot');
  try {
    await once(server, 'saved', { signal });
  } finally {
    server.close();
  }
}

/** An s3:// URL is read without credentials, so a private object needs a signed https:// one. */
function httpsURL(text: string): URL {
  const url = URL.parse(text);
  if (url?.protocol === 's3:') return new URL(`https://${url.host}.s3.amazonaws.com${url.pathname}`);
  if (url?.protocol === 'https:') return url;
  throw new Error('the snapshot is not at an https:// or s3:// URL');
}

/** No error has more of the URL than its host, since the rest may be a credential. */
export async function download(file: string, from: string, http: Http, signal: AbortSignal): Promise<void> {
  let url = httpsURL(from);
  for (let count = 0; count <= maxRedirects; count++) {
    const reply = await http.send({ method: 'GET', url, signal });
    const { statusCode = 0, headers } = reply;
    if (statusCode === 200) return save(bodyOf(reply, url.host), file);
    reply.destroy();
    if (statusCode < 300 || statusCode > 399 || !headers.location)
      throw new Error(`${url.host} answered with HTTP ${statusCode}; a signed URL may have expired`);
    url = httpsURL(URL.parse(headers.location, url.href)?.href ?? '');
  }
  throw new Error(`${url.host} redirects more than ${maxRedirects} times`);
}
