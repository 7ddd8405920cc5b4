// An agent dials the server with mutual TLS. The roles then turn round: the server is the HTTP/2 client.
//
//   POST /hello         The server names itself. The agent names its node, or answers 409 if it already
//                       holds a connection to this server.
//   CONNECT host:port   One stream for each dial. Any answer but 200 carries a diagnosis.
//   POST /goodbye       The server is shutting down, so the agent looks for its successor.
import {
  connect,
  performServerHandshake,
  type ClientHttp2Session,
  type Http2Session,
  type ServerHttp2Session,
} from 'node:http2';
import { isIPv6, type Socket } from 'node:net';
import type { Duplex } from 'node:stream';
import { dropWhenSilent } from '../../kube/http2-liveness.ts';
import type { Endpoint } from '../../kube/transport/sockets.ts';
import { withReadAhead } from './read-ahead.ts';

export const paths = { hello: '/hello', goodbye: '/goodbye' } as const;

export const headers = {
  serverID: 'tunnel-server-id',
  serverCount: 'tunnel-server-count',
  agentCount: 'tunnel-agent-count',
  nodeName: 'tunnel-node-name',
  nodeIP: 'tunnel-node-ip',
  diagnosis: 'tunnel-diagnosis',
} as const;

export interface Timing {
  /** For the TLS handshake and the hello, and for the head of a CONNECT request. */
  handshakeMs: number;
  pingIntervalMs: number;
  /** How long an agent tries to reach a target. */
  targetMs: number;
  /** The server's deadline for a whole dial. Longer than `targetMs`, so that the agent's diagnosis arrives. */
  dialMs: number;
  /** How long a dial waits when no agent is connected. */
  firstAgentMs: number;
  /** How often an agent that holds every server looks for a new one. */
  discoveryMs: number;
  /** How long a server that is shutting down serves the connections that are open. */
  drainMs: number;
}

export const defaultTiming: Timing = {
  handshakeMs: 10_000,
  pingIntervalMs: 5000,
  targetMs: 10_000,
  dialMs: 15_000,
  firstAgentMs: 3000,
  discoveryMs: 5000,
  drainMs: 15_000,
};

const MiB = 1024 * 1024;

// HTTP/2's default window of 64 KiB would hold a copy to about 1 MB/s at a round trip of 50 ms.
const streamWindow = MiB;
const connectionWindow = 4 * MiB;

const sessionOptions = {
  settings: { enablePush: false, initialWindowSize: streamWindow, maxConcurrentStreams: 10_000 },
  maxSessionMemory: 256,
  // Each aborted transfer resets a stream, and by default 1000 in a burst end the session. Node 20 ignores these.
  streamResetBurst: 100_000,
  streamResetRate: 1000,
};

export function startServerSession(socket: Socket, timing: Timing): ClientHttp2Session {
  const createConnection = (): Duplex => withReadAhead(socket, 2 * connectionWindow);
  return maintained(connect('https://agent', { ...sessionOptions, createConnection }), socket, timing);
}

export function startAgentSession(socket: Socket, timing: Timing): ServerHttp2Session {
  const session = performServerHandshake(withReadAhead(socket, 2 * connectionWindow), sessionOptions);
  return maintained(session, socket, timing);
}

function maintained<Session extends Http2Session>(session: Session, socket: Socket, timing: Timing): Session {
  // Node's own way of closing waits for the peer, which may never answer.
  for (const event of ['error', 'goaway', 'close']) session.on(event, () => socket.destroy());
  session.once('remoteSettings', () => session.destroyed || session.setLocalWindowSize(connectionWindow));
  dropWhenSilent(session, socket, timing.pingIntervalMs);
  return session;
}

/** Reads `host:port` or `[IPv6]:port`. */
export function parseTarget(authority: string | undefined): Endpoint | undefined {
  const [, name, ipv6 = '', digits] =
    /^(?:([\w.-]{1,253})|\[([\d.:a-f]+)\]):(\d{1,5})$/i.exec(authority ?? '') ?? [];
  const port = Number(digits);
  return (name || isIPv6(ipv6)) && port >= 1 && port <= 65_535 ? { host: name ?? ipv6, port } : undefined;
}

/** Makes a peer's text safe for a header, a status line or a log. */
export function oneLine(text: unknown, maxLength: number = 300): string {
  return typeof text === 'string'
    ? text
        .slice(0, maxLength)
        .replaceAll(/[^ -~]/g, '?')
        .trim()
    : '';
}
