// The SDK's own handler cannot be given a dialler.
import type { IncomingHttpHeaders } from 'node:http';
import { Readable } from 'node:stream';
import { messageOf } from '../../kube/errors.ts';
import { type Http, readBounded } from '../../oci/http.ts';

interface SdkRequest {
  method: string;
  protocol: string;
  hostname: string;
  port?: number;
  path: string;
  query?: Record<string, string | string[] | null>;
  headers: Record<string, string>;
  body?: string | Uint8Array;
}

interface SdkReply {
  response: { statusCode: number; headers: IncomingHttpHeaders; body: Readable };
}

// Far above a page of a thousand instances.
const maxReplyBytes = 16 * 1024 * 1024;

/** Follows no redirect, since each request is signed. */
export function requestHandler(
  http: Http,
  signal: AbortSignal,
): { handle: (request: SdkRequest) => Promise<SdkReply> } {
  const unreachable = (error: unknown): never => {
    signal.throwIfAborted();
    throw Object.assign(new Error(messageOf(error), { cause: error }), { $retryable: {} });
  };
  return {
    async handle(request) {
      const { method, headers, body } = request;
      const url = urlOf(request);
      // Buffer.from would call valueOf, which the SDK's kind of Uint8Array takes for a string method.
      const bytes = typeof body === 'string' ? Buffer.from(body) : body && Buffer.concat([body]);
      const content = bytes && {
        mediaType: headers['content-type'] ?? 'application/octet-stream',
        size: bytes.length,
        open: () => Readable.from([bytes]),
      };
      const reply = await http.send({ method, url, headers, body: content, signal }).catch(unreachable);
      const received = await readBounded(reply, url.host, maxReplyBytes).catch(unreachable);
      if (!received) throw new Error(`the reply from ${url.host} is larger than ${maxReplyBytes} bytes`);
      return {
        response: {
          statusCode: reply.statusCode ?? 0,
          headers: reply.headers,
          body: Readable.from([received]),
        },
      };
    },
  };
}

function urlOf({ protocol, hostname, port, path, query = {} }: SdkRequest): URL {
  const pairs = Object.entries(query).flatMap(([key, values]) =>
    [values].flat().map((value) => `${encodeURIComponent(key)}=${encodeURIComponent(value ?? '')}`),
  );
  return new URL(
    `${protocol}//${hostname}${port ? `:${port}` : ''}${path}${pairs.length > 0 ? '?' : ''}${pairs.join('&')}`,
  );
}
