// Unary gRPC calls on node:http2. etcd's JSON gateway would need none of this, but it may be switched off, and it
// refuses client certificates once etcd has users. The gRPC libraries cannot be given a socket from our dialler.
import { connect, type ClientHttp2Session, type IncomingHttpHeaders } from 'node:http2';
import type { TLSSocket } from 'node:tls';
import { abortable } from '../kube/waiting.ts';
import { encode, Message, type Fields } from './protobuf.ts';

// A flag for compression, and the length.
const prefixBytes = 5;
const maxReplyBytes = 64 * 1024;

export const grpcCodes = {
  invalidArgument: 3,
  permissionDenied: 7,
  failedPrecondition: 9,
  outOfRange: 11,
  unavailable: 14,
  unauthenticated: 16,
};

/** The server answered, and said no. The message is the server's. */
export class GrpcError extends Error {
  override readonly name = 'GrpcError';
  readonly code: number;

  constructor(code: number, message: string) {
    super(message);
    this.code = code;
  }
}

export function isGrpcError(error: unknown, ...codes: number[]): error is GrpcError {
  return error instanceof GrpcError && (codes.length === 0 || codes.includes(error.code));
}

export class Channel {
  readonly #session: ClientHttp2Session;
  #failure: unknown;

  constructor(authority: string, socket: TLSSocket) {
    this.#session = connect(`https://${authority}`, { createConnection: () => socket });
    // With TLS 1.3, a server refuses a client's certificate only after the handshake.
    for (const source of [socket, this.#session]) source.on('error', (error) => (this.#failure ??= error));
  }

  async call(path: string, request: Fields, signal: AbortSignal): Promise<Message> {
    try {
      return await abortable(this.#exchange(path, encode(request)), signal);
    } catch (error) {
      throw this.#failure ?? error;
    }
  }

  close(): void {
    this.#session.destroy();
  }

  async #exchange(path: string, body: Buffer): Promise<Message> {
    const stream = this.#session.request({
      ':method': 'POST',
      ':path': path,
      'content-type': 'application/grpc',
      te: 'trailers',
      // A member without a leader then says so at once, where it would wait for one.
      ...(path.endsWith('/Range') && { hasleader: 'true' }),
    });
    // An error comes in the headers if nothing else is sent, and otherwise in the trailers.
    const headers: IncomingHttpHeaders = {};
    for (const event of ['response', 'trailers']) stream.on(event, (more) => Object.assign(headers, more));
    const prefix = Buffer.alloc(prefixBytes);
    prefix.writeUInt32BE(body.length, 1);
    stream.end(Buffer.concat([prefix, body]));

    let reply = Buffer.alloc(0);
    for await (const chunk of stream) {
      reply = Buffer.concat([reply, chunk]);
      if (reply.length > maxReplyBytes) throw new Error(`the reply is larger than ${maxReplyBytes} bytes`);
    }
    if (!headers[':status']) throw new Error('it closed the connection');
    const code = Number(headers['grpc-status']);
    if (!Number.isInteger(code)) throw new Error('it does not speak gRPC');
    if (code !== 0) throw new GrpcError(code, String(headers['grpc-message']));
    return new Message(reply.subarray(prefixBytes));
  }
}
