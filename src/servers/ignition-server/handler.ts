import type { IncomingMessage, RequestListener } from 'node:http';
import type { Logger } from '../../kube/log.ts';
import { machineHeader, readPayload } from '../../node-config/ignition.ts';
import { installScript } from '../../node-config/scripts/scripts.ts';
import { openPayload, payloadName } from '../../node-config/sealed-payload.ts';

export interface Payloads {
  /** `expires` is an RFC 3339 time. */
  find: (name: string) => { sealed: string; source: string; expires?: string | undefined } | undefined;
  /** Hears the name that a machine gave for itself, once it has been served. */
  served: (machine: string) => void;
}

interface Reply {
  status: number;
  body: string | Buffer;
  source?: string;
}

function replyTo({ method, url = '', headers }: IncomingMessage, payloads: Payloads): Reply {
  if (url === '/healthz') return { status: 200, body: 'ok\n' };
  const asScript = url === '/install';
  if (!asScript && !url.startsWith('/ignition')) return { status: 404, body: 'not found\n' };
  if (method !== 'GET') return { status: 405, body: 'use GET\n' };

  const [, encoded] = /^Bearer ([A-Za-z0-9+/]{2,512}={0,2})$/.exec(headers.authorization ?? '') ?? [];
  if (!encoded) return { status: 401, body: 'send "Authorization: Bearer <base64 of the token>"\n' };
  const token = Buffer.from(encoded, 'base64').toString();
  const payload = payloads.find(payloadName(token));
  // Ignition retries a 5xx and gives up on a 4xx. A new pool's machine may ask before its payload arrives here.
  if (!payload) return { status: 511, body: 'unknown token\n' };
  const { sealed, source, expires = '' } = payload;
  // The operator removes it then, but may be down.
  if (Date.parse(expires) <= Date.now()) return { status: 511, body: 'expired token\n', source };
  try {
    const config = openPayload(token, sealed);
    return { status: 200, body: asScript ? installScript(readPayload(config.toString())) : config, source };
  } catch {
    return { status: 500, body: 'the stored config is damaged\n', source };
  }
}

export function ignitionHandler(payloads: Payloads, log: Logger): RequestListener {
  return (request, response) => {
    const { status, body, source } = replyTo(request, payloads);
    const claimed = String(request.headers[machineHeader.toLowerCase()] ?? '');
    const machine =
      source && status === 200 && /^[a-z0-9][a-z0-9-]{0,62}$/.test(claimed) ? claimed : undefined;
    if (machine) payloads.served(machine);
    if (request.url !== '/healthz')
      log.info({ status, source, machine, client: request.socket.remoteAddress }, 'request');
    response.writeHead(status, {
      'content-type': typeof body === 'string' ? 'text/plain' : 'application/json',
      'cache-control': 'no-store',
    });
    response.end(body);
  };
}
