import type { Socket } from 'node:net';
import type { Connection, Credentials } from '../connection.ts';
import { ApiError, errorCode, messageOf } from '../errors.ts';
import { abortable, answerWithin, sleep, withDeadline } from '../waiting.ts';
import type { HttpReply, HttpRequest } from './link.ts';
import { Pool, type PoolOptions } from './pool.ts';
import { readError, readLines, readText } from './replies.ts';
import { setUp } from './sockets.ts';

export interface TransportOptions extends PoolOptions {
  /** The deadline of each request, retries included. */
  timeoutMs?: number | undefined;
  /** The most that one reply or one watch event may hold. */
  maxResponseBytes?: number | undefined;
  /** Hears of each attempt, once its reply has begun. The status is 0 if none came. */
  onReply?: ((method: string, status: number, seconds: number) => void) | undefined;
}

export type Query = Record<string, string | number | boolean | undefined>;

export interface Call {
  /** Completes "cannot …" in errors. */
  action: string;
  method?: string | undefined;
  path: string;
  query?: Query | undefined;
  /** A string is sent as it is, anything else as JSON. */
  body?: unknown;
  contentType?: string | undefined;
  /** JSON unless given. */
  accept?: string | undefined;
  signal?: AbortSignal | undefined;
}

export type Handshake<T> = (socket: Socket, url: string, headers: HttpRequest['headers']) => Promise<T>;

const maxThrottledAttempts = 10;

const untrusted = "its certificate is not signed by the kubeconfig's certificate authority";
const hints: Record<string, string> = {
  UNABLE_TO_VERIFY_LEAF_SIGNATURE: untrusted,
  UNABLE_TO_GET_ISSUER_CERT_LOCALLY: untrusted,
  SELF_SIGNED_CERT_IN_CHAIN: untrusted,
  DEPTH_ZERO_SELF_SIGNED_CERT: untrusted,
  CERT_SIGNATURE_FAILURE: untrusted,
  ERR_TLS_CERT_ALTNAME_INVALID: 'use a name from its certificate, or set tls-server-name',
  ERR_SSL_WRONG_VERSION_NUMBER: 'it does not speak TLS; check the scheme and the port',
  ERR_OSSL_X509_KEY_VALUES_MISMATCH: 'the client key does not belong to the client certificate',
};

/** A list gets 504 while the watch cache lags behind etcd. A write that timed out may have been carried out. */
function mayRepeat({ method = 'GET' }: Call, { code }: ApiError): boolean {
  return code === 429 || code === 503 || (code >= 500 && method === 'GET');
}

/** Authenticated HTTP calls to one API server, with deadlines, retries and bounded replies. */
export class Transport {
  readonly maxResponseBytes: number;
  readonly #connection: Connection;
  readonly #server: URL;
  readonly #timeoutMs: number;
  readonly #onReply: TransportOptions['onReply'];
  readonly #requests: Pool;
  // A burst of events must never hold up a write, least of all a Lease's renewal.
  readonly #watches: Pool;

  constructor(connection: Connection, options: TransportOptions) {
    const server = URL.parse(connection.server);
    if (server?.protocol !== 'https:' && server?.protocol !== 'http:') {
      throw new Error("the API server's address is not a URL such as https://HOST:6443");
    }
    this.#connection = connection;
    this.#server = server;
    this.#onReply = options.onReply;
    this.#timeoutMs = options.timeoutMs ?? 30_000;
    this.maxResponseBytes = options.maxResponseBytes ?? 64 * 1024 * 1024;
    this.#requests = new Pool(connection, server, options);
    this.#watches = new Pool(connection, server, options);
  }

  text(call: Call): Promise<string> {
    return this.#explained(call, () =>
      this.#inTime(call.signal, async (signal) => {
        const reply = await this.#accepted(this.#requests, call, signal);
        return readText(reply, this.maxResponseBytes, signal);
      }),
    );
  }

  /** Reads a long-lived reply line by line, for at most `maxMs`. */
  lines(call: Call, maxMs: number, on: { open(): void; line(line: string): void }): Promise<void> {
    const deadline = { ms: maxMs, message: 'the server did not end the watch in time', signal: call.signal };
    return this.#explained(call, () =>
      withDeadline(deadline, async (signal) => {
        const reply = await this.#inTime(signal, (opening) => this.#accepted(this.#watches, call, opening));
        on.open();
        for await (const line of readLines(reply, this.maxResponseBytes, signal)) on.line(line);
      }),
    );
  }

  /** Connects, and leaves it to `handshake` to make the call and upgrade the connection. */
  upgrade<T>(call: Call, handshake: Handshake<T>): Promise<T> {
    return this.#explained(call, () =>
      this.#inTime(call.signal, async (signal) => {
        const credentials = await this.#credentials();
        const socket = await this.#requests.dialHttp1(credentials, signal);
        const { path, headers } = this.#requestFor(call, credentials);
        return setUp(socket, handshake(socket, this.#server.origin + path, headers), signal);
      }),
    );
  }

  close(): void {
    this.#requests.close();
    this.#watches.close();
  }

  #inTime<T>(signal: AbortSignal | undefined, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    return withDeadline(answerWithin(this.#timeoutMs, signal), work);
  }

  async #explained<T>({ action, signal }: Call, work: () => Promise<T>): Promise<T> {
    try {
      // An exec plug-in may wait for a person to log in, which is not the server being slow.
      await abortable(this.#credentials(), signal);
      return await work();
    } catch (error) {
      signal?.throwIfAborted();
      if (error instanceof ApiError) throw error;
      const hint = hints[errorCode(error) ?? ''];
      const cause = messageOf(error).trim() + (hint ? ` (${hint})` : '');
      throw new Error(`cannot ${action} at ${this.#server.origin}: ${cause}`, { cause: error });
    }
  }

  /** Sends the call until the server accepts it or there is no point in asking again. */
  async #accepted(pool: Pool, call: Call, signal: AbortSignal): Promise<HttpReply> {
    const giveUpAt = performance.now() + this.#timeoutMs;
    const source = this.#connection.credentialSource;
    let refreshed = false;
    for (let attempt = 1; ; attempt++) {
      const credentials = await abortable(this.#credentials(), signal);
      const reply = await this.#send(pool, call, credentials, signal);
      if (reply.status >= 200 && reply.status < 300) return reply;

      const error = await readError(call.action, reply, signal);
      if (error.code === 401 && source && !refreshed) {
        source.invalidate(credentials);
        refreshed = true;
        continue;
      }
      const waitMs = (mayRepeat(call, error) ? error.retryAfterMs : undefined) ?? Infinity;
      if (attempt >= maxThrottledAttempts || performance.now() + waitMs >= giveUpAt) throw error;
      await sleep(waitMs, signal);
    }
  }

  async #send(pool: Pool, call: Call, credentials: Credentials, signal: AbortSignal): Promise<HttpReply> {
    const request = this.#requestFor(call, credentials);
    const started = performance.now();
    let reply: HttpReply | undefined;
    try {
      return (reply = await pool.send(request, credentials, signal));
    } finally {
      this.#onReply?.(request.method, reply?.status ?? 0, (performance.now() - started) / 1000);
    }
  }

  async #credentials(): Promise<Credentials> {
    // Like kubectl, send no credentials in the clear.
    if (this.#server.protocol === 'http:') return {};
    const { token, cert, key, credentialSource } = this.#connection;
    const fresh = await credentialSource?.get();
    return { token: fresh?.token ?? token, cert: fresh?.cert ?? cert, key: fresh?.key ?? key };
  }

  #requestFor(call: Call, { token }: Credentials): HttpRequest {
    const query = Object.entries(call.query ?? {})
      .filter(([, value]) => value !== undefined && value !== '')
      .map(([name, value]) => `${name}=${encodeURIComponent(String(value))}`)
      .join('&');
    // Gateways such as Rancher serve each cluster under a path.
    const path = this.#server.pathname.replace(/(?<!\/)\/+$/, '') + call.path;
    const body =
      typeof call.body === 'string' || call.body === undefined ? call.body : JSON.stringify(call.body);
    return {
      method: call.method ?? 'GET',
      path: query ? `${path}${path.includes('?') ? '&' : '?'}${query}` : path,
      headers: {
        accept: call.accept ?? 'application/json, */*',
        'user-agent': 'hypershift',
        ...(this.#server.protocol === 'https:' ? this.#connection.headers : {}),
        ...(token ? { authorization: `Bearer ${token}` } : {}),
        ...(body === undefined ? {} : { 'content-type': call.contentType ?? 'application/json' }),
      },
      body,
    };
  }
}
