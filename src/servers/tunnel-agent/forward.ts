import { once } from 'node:events';
import type { ServerHttp2Stream } from 'node:http2';
import { connect } from 'node:net';
import { errorCode, messageOf } from '../../kube/errors.ts';
import { setUp } from '../../kube/transport/sockets.ts';
import { answerWithin, withDeadline } from '../../kube/waiting.ts';
import { headers, oneLine, parseTarget } from '../tunnel/protocol.ts';
import { splice } from '../tunnel/splice.ts';

const diagnoses: Record<string, string> = {
  ECONNREFUSED: 'connection refused',
  EHOSTUNREACH: 'no route to host',
  ENETUNREACH: 'network is unreachable',
  ENOTFOUND: 'no such host',
  EAI_AGAIN: "the node's DNS server did not answer",
};

/** Answers a request that has no content to send back. */
export function answer(stream: ServerHttp2Stream, status: number, fields: Record<string, string> = {}): void {
  if (!stream.closed && !stream.destroyed)
    stream.respond({ ':status': status, ...fields }, { endStream: true });
}

/** Serves one CONNECT stream: dials its target from this node, then carries bytes both ways. */
export async function forward(
  stream: ServerHttp2Stream,
  authority: string | undefined,
  timeoutMs: number,
): Promise<void> {
  const target = parseTarget(authority);
  if (!target) return answer(stream, 400, { [headers.diagnosis]: 'the target must be host:port' });

  const socket = connect({ ...target, allowHalfOpen: true, noDelay: true });
  socket.setKeepAlive(true, 30_000);
  const abandoned = new AbortController();
  stream.once('close', () => abandoned.abort());
  try {
    const deadline = answerWithin(timeoutMs, abandoned.signal);
    await withDeadline(deadline, (signal) => setUp(socket, once(socket, 'connect'), signal));
    stream.respond({ ':status': 200 });
  } catch (error) {
    socket.destroy();
    const diagnosis = diagnoses[errorCode(error) ?? ''] ?? oneLine(messageOf(error));
    return answer(stream, 502, { [headers.diagnosis]: diagnosis });
  }
  return splice(socket, stream);
}
