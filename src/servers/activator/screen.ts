import type { IncomingMessage, ServerResponse } from 'node:http';
import { createServer, type Server } from 'node:https';
import type { Socket } from 'node:net';
import { TLSSocket } from 'node:tls';
import { isRecord, parseJson } from '../../kube/json.ts';
import { type Caller, isUse } from '../../sleep/use.ts';

// A kubelet's ClientHello looks like kubectl's. So for a cluster whose nodes run on, the activator completes the
// handshake and reads who is asking. It verifies nothing: the answer decides only whether the cluster wakes.

const bootstrapToken = /^[a-z\d]{6}\.[a-z\d]{16}$/;

function callerOf({ socket, headers }: IncomingMessage): Caller {
  const subject = socket instanceof TLSSocket ? socket.getPeerCertificate().subject : undefined;
  if (subject) return { name: String(subject.CN ?? ''), userAgent: headers['user-agent'] };
  const token = /^Bearer +(\S+)/i.exec(headers.authorization ?? '')?.[1];
  if (!token || bootstrapToken.test(token)) return { name: '', userAgent: headers['user-agent'] };
  const claims = parseJson(Buffer.from(token.split('.')[1] ?? '', 'base64url').toString());
  const { sub, 'kubernetes.io': binding } = isRecord(claims) ? claims : {};
  return { name: typeof sub === 'string' ? sub : 'a user', isPod: isRecord(binding) && 'pod' in binding };
}

// client-go repeats any request, a write too, that is answered so. Its next connection reaches the API server.
function putOff(response: ServerResponse, message: string, isUser: boolean): void {
  const headers = {
    'content-type': 'application/json',
    connection: 'close',
    ...(isUser && { 'retry-after': '1' }),
  };
  const status = {
    apiVersion: 'v1',
    kind: 'Status',
    status: 'Failure',
    reason: 'ServiceUnavailable',
    code: 503,
  };
  response.writeHead(503, headers).end(JSON.stringify({ ...status, message }));
}

/** Give it connections with `emit('connection')`. `wake` resolves when the user has waited long enough. */
export function screeningServer(
  { cert, key }: { cert: string; key: string },
  wake: (socket: Socket) => Promise<unknown>,
): Server {
  return createServer({ cert, key, requestCert: true, rejectUnauthorized: false }, (request, response) => {
    if (isUse(callerOf(request)))
      void wake(request.socket).then(() => putOff(response, 'the cluster is waking up', true));
    else putOff(response, 'the cluster is asleep', false);
  });
}
