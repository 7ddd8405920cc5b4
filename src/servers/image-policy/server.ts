// The HTTPS side. A tenant's webhook can name this server too, so it believes nothing about who calls.
import type { IncomingMessage, ServerResponse } from 'node:http';
import { createServer, type Server } from 'node:https';
import type { SecureContextOptions } from 'node:tls';
import { verifierPaths } from '../../control-plane/image-policy-config.ts';
import { messageOf } from '../../kube/errors.ts';
import { withDeadline } from '../../kube/waiting.ts';
import { limitConnections } from '../listening.ts';
import { admit, imageReview, reviewImages, type Admission } from './admission.ts';
import { shaped } from './image-source.ts';
import { admissionReview } from './workloads.ts';

export const defaultLimits = {
  /** An update carries two objects of up to 3 MiB. */
  bodyBytes: 7 << 20,
  /** Of all the requests in progress together. */
  heldBytes: 32 << 20,
  connections: 512,
  /** For the handshake, and again for the whole request to arrive. */
  receiveMs: 10_000,
  /** Less than the API server waits, so that the user hears the reason. */
  decideMs: 15_000,
};

interface Reply {
  status: number;
  body: string | object;
}

export function admissionServer(
  admission: Admission,
  tls: SecureContextOptions,
  limits = defaultLimits,
): Server {
  const { bodyBytes, heldBytes, receiveMs, decideMs } = limits;
  let held = 0;

  async function replyTo(request: IncomingMessage, hold: (bytes: number) => void): Promise<Reply> {
    const [path] = (request.url ?? '').split('?');
    if (path !== verifierPaths.admit && path !== verifierPaths.review)
      return { status: 404, body: 'not found' };
    if (request.method !== 'POST') return { status: 405, body: 'use POST' };

    const tooLarge = { status: 413, body: `the request is larger than ${bodyBytes} bytes` };
    if (Number(request.headers['content-length']) > bodyBytes) return tooLarge;
    const chunks: Buffer[] = [];
    let size = 0;
    for await (const chunk of request.iterator({ destroyOnReturn: false })) {
      size += chunk.length;
      hold(chunk.length);
      if (size > bodyBytes) return tooLarge;
      if (held > heldBytes) return { status: 429, body: 'too many requests are in progress' };
      chunks.push(chunk);
    }

    const deadline = { ms: decideMs, message: `the check took more than ${decideMs / 1000} s` };
    const body = await withDeadline(deadline, (signal) =>
      answer(admission, path, Buffer.concat(chunks), signal),
    );
    const expected = path === verifierPaths.admit ? 'an AdmissionReview of a workload' : 'an ImageReview';
    return body ? { status: 200, body } : { status: 400, body: `the request is not ${expected}` };
  }

  const server = createServer(
    {
      ...tls,
      handshakeTimeout: receiveMs,
      headersTimeout: receiveMs,
      requestTimeout: receiveMs,
      connectionsCheckingInterval: Math.ceil(receiveMs / 10),
      // Longer than the API server keeps an idle connection, or a review could be sent into one that is closing.
      keepAliveTimeout: 120_000,
    },
    (request, response) => {
      let own = 0;
      const hold = (bytes: number): void => {
        own += bytes;
        held += bytes;
      };
      replyTo(request, hold)
        .then((reply) => send(response, reply))
        .catch((error: unknown) => {
          admission.log.debug(`a request failed: ${messageOf(error)}`);
          response.destroy();
        })
        .finally(() => (held -= own));
    },
  );
  limitConnections(server, limits.connections, admission.log);
  return server.setTimeout(receiveMs + decideMs);
}

async function answer(
  admission: Admission,
  path: string,
  bytes: Buffer,
  signal: AbortSignal,
): Promise<object | undefined> {
  if (path === verifierPaths.admit) {
    const review = shaped(bytes, admissionReview);
    return review && admit(admission, review.request, signal);
  }
  const review = shaped(bytes, imageReview);
  return review && reviewImages(admission, review, signal);
}

function send(response: ServerResponse, { status, body }: Reply): void {
  if (typeof body === 'string')
    response.writeHead(status, { 'content-type': 'text/plain', connection: 'close' }).end(`${body}\n`);
  else response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
}
