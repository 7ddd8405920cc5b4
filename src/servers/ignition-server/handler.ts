import type { IncomingMessage, RequestListener } from 'node:http';
import type { Logger } from '../../kube/log.ts';
import { openPayload, payloadName } from '../../node-config/sealed-payload.ts';

export type FindPayload = (name: string) => { sealed: string; source: string } | undefined;

interface Reply {
  status: number;
  body: string | Buffer;
  source?: string;
}

function replyTo({ method, url = '', headers }: IncomingMessage, find: FindPayload): Reply {
  if (url === '/healthz') return { status: 200, body: 'ok\n' };
  if (!url.startsWith('/ignition')) return { status: 404, body: 'not found\n' };
  if (method !== 'GET') return { status: 405, body: 'use GET\n' };

  const [, encoded] = /^Bearer ([A-Za-z0-9+/]{2,512}={0,2})$/.exec(headers.authorization ?? '') ?? [];
  if (!encoded) return { status: 401, body: 'send "Authorization: Bearer <base64 of the token>"\n' };
  const token = Buffer.from(encoded, 'base64').toString();
  const payload = find(payloadName(token));
  // Ignition retries a 5xx and gives up on a 4xx. A new pool's machine may ask before its payload arrives here.
  if (!payload) return { status: 511, body: 'unknown token\n' };
  try {
    return { status: 200, body: openPayload(token, payload.sealed), source: payload.source };
  } catch {
    return { status: 500, body: 'the stored config is damaged\n', source: payload.source };
  }
}

export function ignitionHandler(find: FindPayload, log: Logger): RequestListener {
  return (request, response) => {
    const { status, body, source } = replyTo(request, find);
    if (request.url !== '/healthz')
      log.info({ status, source, client: request.socket.remoteAddress }, 'request');
    response.writeHead(status, {
      'content-type': typeof body === 'string' ? 'text/plain' : 'application/json',
      'cache-control': 'no-store',
    });
    response.end(body);
  };
}
