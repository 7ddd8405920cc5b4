import { Agent, request as httpRequest } from 'node:http';
import type { Socket } from 'node:net';
import { onAbort } from '../waiting.ts';
import { idleTimeoutMs, UnprocessedError, type HttpReply, type HttpRequest, type Link } from './link.ts';

/** For `kubectl proxy` and gateways that do not speak HTTP/2. Carries one request at a time. */
export class Http1Link implements Link {
  readonly #host: string;
  readonly #socket: Socket;
  readonly #agent = new Agent({ keepAlive: true, maxSockets: 1 });
  readonly #idle = setTimeout(() => !this.#busy && this.retire(), idleTimeoutMs).unref();
  #busy = false;
  #retired = false;

  constructor(server: URL, socket: Socket) {
    this.#host = server.host;
    this.#socket = socket;
    // The agent is here only to keep this one socket open between requests.
    Object.assign(this.#agent, { createConnection: () => socket });
    socket.once('close', () => clearTimeout(this.#idle));
    socket.on('free', () => {
      this.#busy = false;
      if (this.#retired) this.retire();
      else this.#idle.refresh();
    });
  }

  get room(): number {
    return this.#busy || this.#retired || !this.#socket.writable ? 0 : 1;
  }

  async send({ method, path, headers, body }: HttpRequest, signal: AbortSignal): Promise<HttpReply> {
    if (!this.#socket.writable) throw new UnprocessedError('the connection closed');
    const length = body === undefined ? {} : { 'content-length': Buffer.byteLength(body) };
    const request = httpRequest({
      agent: this.#agent,
      method,
      path,
      headers: { host: this.#host, ...length, ...headers },
    });
    this.#busy = true;
    const cancel = (): void => void request.destroy();
    const stopListening = onAbort(signal, cancel);
    return new Promise<HttpReply>((resolve, reject) => {
      request.on('error', reject).end(body);
      request.once('response', (reply) =>
        resolve({ status: reply.statusCode ?? 0, headers: reply.headers, body: reply, cancel }),
      );
    }).finally(stopListening);
  }

  retire(): void {
    this.#retired = true;
    if (!this.#busy) this.#socket.destroy();
  }
}
