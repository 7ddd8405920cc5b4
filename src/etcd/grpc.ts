// gRPC calls on node:http2. etcd's JSON gateway would need none of this, but it may be switched off, and it
// refuses client certificates once etcd has users. The gRPC libraries cannot be given a socket from our dialler.
import { type ClientHttp2Session, connect, type IncomingHttpHeaders } from 'node:http2';
import type { TLSSocket } from 'node:tls';
import { ByteReader } from '../kube/byte-reader.ts';
import { abortable, withDeadline } from '../kube/waiting.ts';
import { encode, type Fields, Message } from './protobuf.ts';

// A flag for compression, and the length.
const prefixBytes = 5;
const maxReplyBytes = 64 * 1024;
// The default of 64 KiB would hold a snapshot to one such piece for each round trip.
const windowBytes = 4 * 1024 * 1024;
const silenceLimitMs = 60_000;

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
    this.#session = connect(`https://${authority}`, {
      createConnection: () => socket,
      settings: { initialWindowSize: windowBytes },
    });
    // With TLS 1.3, a server refuses a client's certificate only after the handshake.
    for (const source of [socket, this.#session]) source.on('error', (error) => (this.#failure ??= error));
  }

  async call(path: string, request: Fields, signal: AbortSignal): Promise<Message> {
    const exchange = async (): Promise<Message> => {
      const messages = this.#exchange(path, encode(request));
      const [reply, end] = [await messages.next(), await messages.next()];
      if (!end.done) throw new Error('it sent more than one reply');
      return reply.done ? new Message(Buffer.alloc(0)) : reply.value;
    };
    try {
      return await abortable(exchange(), signal);
    } catch (error) {
      throw this.#failure ?? error;
    }
  }

  /** A call with many replies, which come no faster than they are taken. */
  async *stream(path: string, request: Fields, signal: AbortSignal): AsyncGenerator<Message> {
    const messages = this.#exchange(path, encode(request));
    const deadline = {
      ms: silenceLimitMs,
      message: `etcd sent nothing for ${silenceLimitMs / 1000} s`,
      signal,
    };
    try {
      this.#session.setLocalWindowSize(windowBytes);
      for (;;) {
        const next = await withDeadline(deadline, (bounded) => abortable(messages.next(), bounded));
        if (next.done) return;
        yield next.value;
      }
    } catch (error) {
      throw this.#failure ?? error;
    }
  }

  close(): void {
    this.#session.destroy();
  }

  async *#exchange(path: string, body: Buffer): AsyncGenerator<Message> {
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

    const reader = new ByteReader(stream);
    while (await reader.hasMore()) {
      if (!headers['content-type']?.startsWith('application/grpc')) throw new Error('it does not speak gRPC');
      const start = await reader.read(prefixBytes);
      const length = start.length === prefixBytes ? start.readUInt32BE(1) : 1;
      if (length > maxReplyBytes) throw new Error(`the reply is larger than ${maxReplyBytes} bytes`);
      const message = await reader.read(length);
      if (message.length < length) throw new Error('it closed the connection');
      yield new Message(message);
    }
    if (!headers[':status']) throw new Error('it closed the connection');
    const code = Number(headers['grpc-status']);
    if (!Number.isInteger(code)) throw new Error('it does not speak gRPC');
    if (code !== 0) throw new GrpcError(code, String(headers['grpc-message']));
  }
}
