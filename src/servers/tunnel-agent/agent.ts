import type { IncomingHttpHeaders, ServerHttp2Stream } from 'node:http2';
import type { Socket } from 'node:net';
import { messageOf } from '../../kube/errors.ts';
import type { Logger } from '../../kube/log.ts';
import { openThroughProxy } from '../../kube/transport/proxy.ts';
import { openTcp, setUp, startTls, type Endpoint } from '../../kube/transport/sockets.ts';
import { answerWithin, backoffMs, onAbort, sleep, withDeadline } from '../../kube/waiting.ts';
import { readTlsFolder } from '../tls-folder.ts';
import {
  defaultTiming,
  headers,
  oneLine,
  paths,
  startAgentSession,
  type Timing,
} from '../tunnel/protocol.ts';
import { answer, forward } from './forward.ts';

interface AgentOptions {
  /** The one published address, behind which any replica may answer. */
  server: Endpoint;
  proxy?: URL;
  serverName: string;
  tlsFolder: string;
  node: { name: string; ip: string };
  log: Logger;
  timing?: Timing;
}

interface HeldServer {
  socket: Socket;
  /** How many servers there should be, by this one's word. */
  count: number;
  leaving: boolean;
}

// Above this many agents, each dials less often, so that together they cost the servers no more.
const agentsAtFullPace = 100;
const maxSlowdown = 12;

/** Holds a connection to every tunnel server, and dials targets for them. */
export class Agent {
  readonly #options: AgentOptions;
  readonly #timing: Timing;
  readonly #servers = new Map<string, HeldServer>();
  #pause = new AbortController();
  #fruitlessDials = 0;
  #slowdown = 1;

  constructor(options: AgentOptions) {
    this.#options = options;
    this.#timing = options.timing ?? defaultTiming;
  }

  async run(signal: AbortSignal): Promise<void> {
    const { log, server } = this.#options;
    const deadline = answerWithin(this.#timing.handshakeMs, signal);
    onAbort(signal, () => this.#pause.abort());
    let lastProblem: string | undefined;
    while (!signal.aborted) {
      let problem: string | undefined;
      await withDeadline(deadline, (bounded) => this.#dial(bounded)).catch(
        (error) => (problem = messageOf(error)),
      );
      if (signal.aborted) break;
      if (problem && problem !== lastProblem) log.warn(server, `cannot reach a tunnel server: ${problem}`);
      lastProblem = problem;
      this.#pause = new AbortController();
      await sleep(this.#nextPauseMs(), this.#pause.signal);
    }
    for (const { socket } of this.#servers.values()) socket.destroy();
  }

  #nextPauseMs(): number {
    const staying = [...this.#servers.values()].filter(({ leaving }) => !leaving);
    const complete = staying.length >= Math.max(1, ...staying.map(({ count }) => count));
    // Even with every server held it keeps looking, because a rollout adds a replica before it removes one.
    const { discoveryMs } = this.#timing;
    const pauseMs = complete
      ? backoffMs(1, discoveryMs, discoveryMs)
      : backoffMs(++this.#fruitlessDials, 25, 2000);
    return pauseMs * this.#slowdown;
  }

  #lookAgainNow(): void {
    this.#fruitlessDials = 0;
    this.#pause.abort();
  }

  /** Resolves once a server has said hello, whether it is a new one or not. */
  async #dial(signal: AbortSignal): Promise<void> {
    const { server, proxy, serverName, tlsFolder } = this.#options;
    // Read on each dial, so that a renewed certificate needs no restart.
    const tls = await readTlsFolder(tlsFolder);
    const tcp = await (proxy ? openThroughProxy(proxy, server, signal) : openTcp(server, signal));
    const socket = await startTls(tcp.ref(), serverName, tls, signal);
    const session = startAgentSession(socket, this.#timing);

    const greeted = new Promise<void>((resolve, reject) => {
      // In TLS 1.3 the server judges our certificate only after our side of the handshake is done.
      socket.once('close', () =>
        reject(new Error(`it hung up; it may not trust the certificate in ${tlsFolder}`)),
      );
      session.on('stream', (stream, request) => {
        this.#serve(socket, stream, request);
        if (request[':path'] === paths.hello) resolve();
      });
    });
    await setUp(socket, greeted, signal);
  }

  #serve(socket: Socket, stream: ServerHttp2Stream, request: IncomingHttpHeaders): void {
    stream.on('error', () => undefined);
    if (request[':method'] === 'CONNECT') void forward(stream, request[':authority'], this.#timing.targetMs);
    else if (request[':path'] === paths.hello) this.#hello(socket, stream, request);
    else if (request[':path'] === paths.goodbye) this.#goodbye(socket, stream);
    else answer(stream, 404);
  }

  #hello(socket: Socket, stream: ServerHttp2Stream, request: IncomingHttpHeaders): void {
    const { log, node } = this.#options;
    const id = oneLine(request[headers.serverID]);
    const agents = Number(request[headers.agentCount]) || 0;
    this.#slowdown = Math.min(Math.max(1, agents / agentsAtFullPace), maxSlowdown);
    if (this.#servers.has(id)) return answer(stream, 409);

    this.#servers.set(id, { socket, count: Number(request[headers.serverCount]) || 1, leaving: false });
    this.#fruitlessDials = 0;
    log.info({ server: id, servers: this.#servers.size }, 'connected');
    socket.once('close', () => {
      this.#servers.delete(id);
      log.info({ server: id, servers: this.#servers.size }, 'disconnected');
      this.#lookAgainNow();
    });
    return answer(stream, 200, {
      [headers.nodeName]: oneLine(node.name),
      [headers.nodeIP]: oneLine(node.ip),
    });
  }

  #goodbye(socket: Socket, stream: ServerHttp2Stream): void {
    for (const held of this.#servers.values()) if (held.socket === socket) held.leaving = true;
    answer(stream, 200);
    this.#lookAgainNow();
  }
}
