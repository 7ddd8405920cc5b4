import { connect, constants, type ClientHttp2Session, type ClientHttp2Stream } from 'node:http2';
import type { Socket } from 'node:net';
import { dropWhenSilent } from '../http2-liveness.ts';
import { abortable, onAbort } from '../waiting.ts';
import { idleTimeoutMs, UnprocessedError, type HttpReply, type HttpRequest, type Link } from './link.ts';

// kube-apiserver allows 100 streams, and Node queues any more in silence.
const maxStreams = 90;
const MiB = 1024 * 1024;

export class Http2Link implements Link {
  readonly #socket: Socket;
  readonly #session: ClientHttp2Session;
  readonly #idle = setTimeout(() => this.#streams === 0 && this.retire(), idleTimeoutMs).unref();
  #streams = 0;
  #retired = false;

  /** Resolves once the server has said how many streams it takes. */
  static async open(server: URL, socket: Socket, pingIntervalMs: number, signal: AbortSignal): Promise<Link> {
    const link = new Http2Link(server, socket);
    const session = link.#session;
    const settled = new Promise((resolve, reject) => {
      session.once('remoteSettings', resolve).on('error', reject);
      socket.once('close', () => reject(new Error('the server closed the connection')));
    });
    await abortable(settled, signal);
    if (!session.destroyed) session.setLocalWindowSize(4 * MiB);
    dropWhenSilent(session, socket, pingIntervalMs);
    return link;
  }

  private constructor(server: URL, socket: Socket) {
    this.#socket = socket;
    this.#session = connect(server.origin, {
      createConnection: () => socket,
      settings: { enablePush: false, initialWindowSize: MiB },
      maxSessionMemory: 128,
    });
    // Node's own graceful close waits for the peer, which may never answer.
    this.#session.once('goaway', () => this.retire());
    socket.once('close', () => clearTimeout(this.#idle));
  }

  get room(): number {
    if (this.#retired || this.#session.destroyed || this.#socket.destroyed) return 0;
    const allowed = this.#session.remoteSettings.maxConcurrentStreams ?? maxStreams;
    return Math.min(allowed, maxStreams) - this.#streams;
  }

  async send({ method, path, headers, body }: HttpRequest, signal: AbortSignal): Promise<HttpReply> {
    if (this.#session.closed || this.#session.destroyed) throw new UnprocessedError('the connection closed');
    const stream = this.#session.request(
      { ':method': method, ':path': path, ...headers },
      { endStream: body === undefined },
    );
    this.#streams++;
    stream.once('close', () => this.#release());
    if (body !== undefined) stream.end(body);

    const cancel = (): void => {
      stream.close(constants.NGHTTP2_CANCEL);
      stream.destroy();
    };
    const stopListening = onAbort(signal, () => {
      // No answer may mean a dead connection. The next request should not wait for a ping to find out.
      this.retire();
      cancel();
    });
    return new Promise<HttpReply>((resolve, reject) => {
      const fail = (error: Error): void =>
        reject(
          stream.rstCode === constants.NGHTTP2_REFUSED_STREAM
            ? new UnprocessedError('the server refused the stream')
            : error,
        );
      stream.on('error', fail).once('close', () => fail(new Error('the connection closed before a reply')));
      stream.once('response', (received) =>
        resolve({ status: received[':status'] ?? 0, headers: received, body: wholeBody(stream), cancel }),
      );
    }).finally(stopListening);
  }

  retire(): void {
    this.#retired = true;
    if (this.#streams === 0) setImmediate(() => this.#socket.destroy());
  }

  #release(): void {
    this.#streams--;
    if (this.#retired) this.retire();
    else this.#idle.refresh();
  }
}

// Node ends a stream whose connection was lost just as it ends a complete one.
async function* wholeBody(stream: ClientHttp2Stream): AsyncGenerator<Buffer> {
  yield* stream;
  if (stream.rstCode) throw new Error('the connection closed in the middle of the reply');
  // A reply can come before the whole request has gone, and the stream would then stay open.
  stream.destroy();
}
