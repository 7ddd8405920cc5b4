import type { Socket } from 'node:net';
import { TLSSocket } from 'node:tls';
import type { Connection, Credentials } from '../connection.ts';
import type { Connector } from '../dialler.ts';
import { abortable, abortController, withDeadline } from '../waiting.ts';
import { Http1Link } from './http1-link.ts';
import { Http2Link } from './http2-link.ts';
import { type HttpReply, type HttpRequest, type Link, UnprocessedError } from './link.ts';
import { openThroughProxy } from './proxy.ts';
import { endpointOf, openTcp, setUp, startTls } from './sockets.ts';

export interface PoolOptions {
  dialler?: Connector | undefined;
  /** A connection that stays silent for this long after a ping is dropped. */
  pingIntervalMs?: number | undefined;
}

const dialTimeoutMs = 10_000;
const maxAttempts = 3;

/** Connections to one server. They open on demand, one at a time, and are reused. */
export class Pool {
  readonly #connection: Connection;
  readonly #server: URL;
  readonly #options: PoolOptions;
  readonly #links = new Map<Link, { socket: Socket; cert: string | undefined }>();
  readonly #closed = abortController();
  #opening: Promise<Link> | undefined;

  constructor(connection: Connection, server: URL, options: PoolOptions) {
    this.#connection = connection;
    this.#server = server;
    this.#options = options;
  }

  async send(request: HttpRequest, credentials: Credentials, signal: AbortSignal): Promise<HttpReply> {
    for (let attempts = 0; ;) {
      signal.throwIfAborted();
      this.#closed.signal.throwIfAborted();
      const reused = this.#linkWithRoom(credentials);
      if (!reused && this.#opening) {
        await abortable(this.#opening, signal);
        continue;
      }
      const link = reused ?? (await abortable(this.#open(credentials), signal));
      try {
        return await link.send(request, signal);
      } catch (error) {
        signal.throwIfAborted();
        // A connection can die while it is idle, and only a read is always safe to repeat.
        const repeatable = error instanceof UnprocessedError || (reused && request.method === 'GET');
        if (!repeatable || ++attempts === maxAttempts) throw error;
      }
    }
  }

  /** A connection of the caller's own, which can be upgraded to another protocol. */
  dialHttp1(credentials: Credentials, signal: AbortSignal): Promise<Socket> {
    return this.#dial(credentials, ['http/1.1'], signal);
  }

  close(): void {
    this.#closed.abort(new Error('the client is closed'));
    for (const { socket } of this.#links.values()) socket.destroy();
  }

  #linkWithRoom(credentials: Credentials): Link | undefined {
    // A connection keeps the identity of the certificate that it was opened with.
    for (const [link, { cert }] of this.#links) if (cert !== credentials.cert) link.retire();
    return [...this.#links.keys()].find((link) => link.room > 0);
  }

  #open(credentials: Credentials): Promise<Link> {
    const message = `no connection within ${dialTimeoutMs / 1000} s`;
    const deadline = { ms: dialTimeoutMs, message, signal: this.#closed.signal };
    this.#opening = withDeadline(deadline, async (signal) => {
      const socket = await this.#dial(credentials, ['h2', 'http/1.1'], signal);
      const { pingIntervalMs = 10_000 } = this.#options;
      const link =
        socket instanceof TLSSocket && socket.alpnProtocol === 'h2'
          ? await setUp(socket, Http2Link.open(this.#server, socket, pingIntervalMs, signal), signal)
          : new Http1Link(this.#server, socket);
      if (!socket.destroyed) this.#links.set(link, { socket, cert: credentials.cert });
      socket.once('close', () => this.#links.delete(link));
      return link;
    }).finally(() => (this.#opening = undefined));
    return this.#opening;
  }

  async #dial({ cert, key }: Credentials, protocols: string[], signal: AbortSignal): Promise<Socket> {
    const { ca, proxyUrl, tlsServerName, insecureSkipTlsVerify } = this.#connection;
    const { dialler } = this.#options;
    if (proxyUrl && dialler) throw new Error('addresses behind a proxy cannot be checked; remove the proxy');
    const endpoint = endpointOf(this.#server);
    const socket = proxyUrl
      ? await openThroughProxy(new URL(proxyUrl), endpoint, signal)
      : await openTcp(endpoint, signal, dialler);
    if (this.#server.protocol === 'http:') return socket;
    const options = {
      ca,
      cert,
      key,
      ALPNProtocols: protocols,
      rejectUnauthorized: !insecureSkipTlsVerify,
      // Like kubectl, trust an intermediate authority without its root.
      allowPartialTrustChain: true,
    };
    return startTls(socket, tlsServerName || endpoint.host, options, signal);
  }
}
