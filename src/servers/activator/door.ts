// The port of one sleeping cluster.
import type { Server as HttpsServer } from 'node:https';
import { connect, createServer, type Server, type Socket } from 'node:net';
import type { Logger } from 'pino';
import { messageOf } from '../../kube/errors.ts';
import { type Endpoint, join } from '../../kube/transport/sockets.ts';
import { abortController } from '../../kube/waiting.ts';
import type { Sleeper } from '../../sleep/activator-protocol.ts';
import { limitConnections } from '../listening.ts';
import { readHello } from './client-hello.ts';
import { untilReady } from './readiness.ts';
import { screeningServer } from './screen.ts';

interface Limits {
  /** For a client to send its ClientHello. */
  helloMs: number;
  /** kubectl gives up on a handshake after 10 s, but repeats a read whose connection closes. */
  holdMs: number;
  /** So that one cluster's clients cannot use up the activator. */
  connections: number;
}

export const defaultLimits: Limits = { helloMs: 5000, holdMs: 8000, connections: 2000 };

const maxReads = 64;

interface Options {
  log: Logger;
  limits: Limits;
  /** Called for each connection that should wake the cluster. */
  onUse: () => void;
}

export class Door {
  readonly #options: Options;
  readonly #server: Server;
  readonly #held = new Set<() => void>();
  #sleeper: Sleeper;
  #asking: AbortController | undefined;
  #screen: { cert: string; server: HttpsServer } | undefined;

  constructor(sleeper: Sleeper, options: Options) {
    this.#sleeper = sleeper;
    this.#options = options;
    this.#server = createServer({ noDelay: true, keepAlive: true }, (socket) => {
      socket.on('error', () => undefined);
      this.#admit(socket).catch(() => socket.destroy());
    });
    const log = options.log.child({ cluster: sleeper.id });
    limitConnections(this.#server, options.limits.connections, log);
    this.#server.on('error', (error) => log.error(messageOf(error)));
    this.#server.listen(sleeper.port);
  }

  get isAskedFor(): boolean {
    return this.#held.size > 0;
  }

  update(sleeper: Sleeper): void {
    this.#sleeper = sleeper;
    this.#asking?.abort();
    if (sleeper.target) for (const release of this.#held) release();
    else if (sleeper.starting) void this.#await(sleeper.starting);
  }

  async #await(starting: Endpoint): Promise<void> {
    const { signal } = (this.#asking = abortController());
    await untilReady(starting, signal);
    if (!signal.aborted) this.update({ ...this.#sleeper, target: starting });
  }

  /** Connections that have been passed on stay open. */
  close(): void {
    this.#server.close();
    this.#asking?.abort();
    for (const release of this.#held) release();
  }

  async #admit(socket: Socket): Promise<void> {
    const { helloMs, holdMs } = this.#options.limits;
    let timer = setTimeout(() => socket.destroy(), helloMs);
    socket.once('close', () => clearTimeout(timer));
    const serverName = await peekHello(socket);
    clearTimeout(timer);
    const { ignored, screen, target } = this.#sleeper;
    if (serverName === undefined || ignored.includes(serverName)) return void socket.destroy();
    if (!target && screen?.names.includes(serverName)) {
      timer = setTimeout(() => socket.destroy(), helloMs + holdMs);
      return void this.#screeningServer(screen).emit('connection', socket);
    }
    if (!target) await this.#hold(socket);
    return this.#passOn(socket);
  }

  /** Asks for the cluster, and resolves when it is up, the client has gone, or time is up. */
  #hold(socket: Socket): Promise<void> {
    this.#options.onUse();
    return new Promise((resolve) => {
      const release = (): void => {
        clearTimeout(timer);
        this.#held.delete(release);
        resolve();
      };
      const timer = setTimeout(release, this.#sleeper.target ? 0 : this.#options.limits.holdMs);
      this.#held.add(release);
      socket.once('close', release);
    });
  }

  async #passOn(socket: Socket): Promise<void> {
    const { target } = this.#sleeper;
    if (!target || socket.destroyed) return void socket.destroy();
    const upstream = connect({ ...target, noDelay: true, keepAlive: true });
    socket.once('close', () => upstream.destroy());
    await join(socket, upstream);
  }

  #screeningServer(screen: { cert: string; key: string }): HttpsServer {
    if (this.#screen?.cert !== screen.cert)
      this.#screen = { cert: screen.cert, server: screeningServer(screen, (socket) => this.#hold(socket)) };
    return this.#screen.server;
  }
}

/** The name that is asked for, or undefined if no whole ClientHello comes. What was read is put back. */
function peekHello(socket: Socket): Promise<string | undefined> {
  return new Promise((resolve) => {
    let bytes = Buffer.alloc(0);
    let reads = 0;
    const read = (chunk: Buffer): void => {
      bytes = Buffer.concat([bytes, chunk]);
      const hello = readHello(bytes);
      // Each read parses from the start, so a client must not send byte by byte.
      if (hello === 'incomplete' && ++reads < maxReads) return;
      socket.off('data', read).pause().unshift(bytes);
      resolve(typeof hello === 'string' ? undefined : hello.serverName);
    };
    socket.on('data', read).once('close', () => resolve(undefined));
  });
}
