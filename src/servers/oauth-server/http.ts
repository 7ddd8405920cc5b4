import type { IncomingMessage, OutgoingHttpHeaders, RequestListener } from 'node:http';
import { messageOf } from '../../kube/errors.ts';
import type { Logger } from '../../kube/log.ts';
import { errorPage, pageHeaders } from './pages.ts';

export interface Reply {
  status: number;
  headers?: OutgoingHttpHeaders;
  body?: string;
}

export type Handler = (request: IncomingMessage) => Promise<Reply>;
export type Fields = Partial<Record<string, string>>;

/** An error whose message is for the client. Any other is only logged. */
export class Refusal extends Error {
  readonly status: number;
  readonly headers: OutgoingHttpHeaders;

  constructor(status: number, message: string, headers: OutgoingHttpHeaders = {}) {
    super(message);
    this.status = status;
    this.headers = headers;
  }
}

const maxBodyBytes = 16 * 1024;

export function json(value: unknown, status = 200): Reply {
  return { status, headers: { 'content-type': 'application/json' }, body: JSON.stringify(value) };
}

export function page(body: string, status = 200): Reply {
  return { status, headers: pageHeaders, body };
}

export function redirect(location: string): Reply {
  return { status: 302, headers: { location } };
}

export function withHeaders(reply: Reply, headers: OutgoingHttpHeaders): Reply {
  return { ...reply, headers: { ...reply.headers, ...headers } };
}

export async function readBody(request: IncomingMessage): Promise<string> {
  const tooLarge = new Refusal(413, `The request is larger than ${maxBodyBytes} bytes.`);
  if (Number(request.headers['content-length']) > maxBodyBytes) throw tooLarge;
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of request.iterator({ destroyOnReturn: false })) {
      size += chunk.length;
      if (size > maxBodyBytes) break;
      chunks.push(chunk);
    }
  } catch {
    throw new Refusal(400, 'The request was cut short.');
  }
  if (size > maxBodyBytes) throw tooLarge;
  return Buffer.concat(chunks).toString();
}

/** A query or a form. OAuth forbids a field twice, since two readers might each take another. */
export function parseFields(text: string): Fields {
  const entries = [...new URLSearchParams(text)];
  if (new Map(entries).size < entries.length) throw new Refusal(400, 'A parameter is given twice.');
  return Object.fromEntries(entries);
}

function refusalReply({ status, message, headers }: Refusal, { headers: asked }: IncomingMessage): Reply {
  const error = status >= 500 ? 'server_error' : status === 400 ? 'invalid_request' : 'access_denied';
  const reply = asked.accept?.includes('text/html')
    ? page(errorPage(message), status)
    : json({ error, error_description: message }, status);
  return withHeaders(reply, headers);
}

export function listener(handle: Handler, log: Logger): RequestListener {
  const asRefusal = (error: unknown): Refusal => {
    if (error instanceof Refusal) return error;
    // Only the message: a library's error may carry a provider's reply, and the tokens in it.
    log.error(`a request failed: ${messageOf(error)}`);
    return new Refusal(503, "The OAuth server cannot do this now. The cause is in the server's log.");
  };
  return (request, response) => {
    handle(request)
      .catch((error: unknown) => refusalReply(asRefusal(error), request))
      .then(({ status, headers, body }) =>
        response
          .writeHead(status, {
            'cache-control': 'no-store',
            'x-content-type-options': 'nosniff',
            'referrer-policy': 'same-origin',
            // Otherwise Node would go on reading a body that was refused.
            ...(!request.complete && { connection: 'close' }),
            ...headers,
          })
          .end(body),
      )
      .catch((error: unknown) => response.destroy(asRefusal(error)));
  };
}
