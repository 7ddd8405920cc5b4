// The one way out of the plug-in, for the AWS SDK too.
import type { IncomingHttpHeaders } from 'node:http';
import { Readable } from 'node:stream';
import type { Dialler } from '../../kube/dialler.ts';
import { messageOf } from '../../kube/errors.ts';
import { Http, readBounded } from '../../oci/http.ts';
import { KmsError } from './cloud-key.ts';

export interface Request {
  url: URL;
  headers: Record<string, string>;
  body: Buffer;
  signal: AbortSignal | undefined;
}

export interface Reply {
  status: number;
  headers: IncomingHttpHeaders;
  body: Buffer;
}

/** Follows no redirect: each request carries a credential, and neither cloud sends one. */
export type Post = (request: Request) => Promise<Reply>;

const maxReplyBytes = 64 * 1024;
// Short enough that a check has time for a second connection.
const stallLimitMs = 4000;

export function postThrough(dialler: Dialler, ca: string | undefined): Post {
  const http = new Http({ dialler, ca, connectLimitMs: stallLimitMs, silenceLimitMs: stallLimitMs });

  return async ({ url, headers, body, signal }) => {
    if (url.protocol !== 'https:') throw new KmsError(`the endpoint at ${url.host} is not an https URL`);
    const unreachable = (error: unknown): never => {
      const message = signal?.aborted ? `${url.host} did not answer in time` : messageOf(error);
      throw new KmsError(message, { transient: true });
    };
    const content = {
      mediaType: headers['content-type'] ?? 'application/octet-stream',
      size: body.length,
      open: () => Readable.from([body]),
    };
    const reply = await http.send({ method: 'POST', url, headers, body: content, signal }).catch(unreachable);
    const received = await readBounded(reply, url.host, maxReplyBytes).catch(unreachable);
    if (!received) throw new KmsError(`the reply from ${url.host} is larger than ${maxReplyBytes} bytes`);
    return { status: reply.statusCode ?? 0, headers: reply.headers, body: received };
  };
}
