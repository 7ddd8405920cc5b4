import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { chmod, lstat, unlink } from 'node:fs/promises';
import type { ListenOptions, Server, Socket } from 'node:net';
import { createServer as createTlsServer, type TLSSocket } from 'node:tls';
import { messageOf } from '../../kube/errors.ts';
import type { Logger } from '../../kube/log.ts';
import { abortable, untilAborted, withDeadline } from '../../kube/waiting.ts';
import { defaultTiming, type Timing } from '../tunnel/protocol.ts';
import { readTlsFolder } from '../tunnel/tls-folder.ts';
import { AgentLink } from './agent-link.ts';
import { Agents } from './agents.ts';
import { createConnectProxy, type Exceptions } from './connect-proxy.ts';

interface ServerOptions extends Exceptions {
  socketPath: string;
  agentHost?: string;
  agentPort: number;
  serverCount: number;
  tlsFolder: string;
  log: Logger;
  signal: AbortSignal;
  timing?: Timing;
}

export interface TunnelServer {
  agentPort: number;
  agentCount(): number;
  /** Resolves once the signal has aborted and open connections have drained. */
  stopped: Promise<void>;
}

const maxAgentConnections = 10_000;

/** Resolves once both the API server's socket and the agents' port are listening. */
export async function startTunnelServer(options: ServerOptions): Promise<TunnelServer> {
  const { socketPath, log, signal, timing = defaultTiming } = options;
  const id = randomUUID();
  const agents = new Agents(timing);

  async function admit(socket: TLSSocket): Promise<void> {
    const link = new AgentLink(socket, timing);
    const self = { id, count: options.serverCount, agents: agents.size };
    const deadline = { ms: timing.handshakeMs, message: 'it did not answer the hello', signal };
    const wanted = await withDeadline(deadline, (bounded) => link.greet(self, bounded));
    if (!wanted || link.closed) return void socket.destroy();
    agents.add(link);
    log.info({ node: link.nodeName, agents: agents.size }, 'an agent connected');
    socket.once('close', () => {
      agents.remove(link);
      log.info({ node: link.nodeName, agents: agents.size }, 'an agent left');
    });
  }

  const gate = createTlsServer({
    ...(await readTlsFolder(options.tlsFolder)),
    requestCert: true,
    rejectUnauthorized: true,
    handshakeTimeout: timing.handshakeMs,
    noDelay: true,
  });
  const turnAway = (error: unknown, socket: TLSSocket): void => {
    // Only at debug level, since anyone on the network can cause it. The agent logs its side.
    log.debug(`turned a connection away: ${socket.authorizationError ?? messageOf(error)}`);
    socket.destroy();
  };
  gate.maxConnections = maxAgentConnections;
  gate.on('tlsClientError', turnAway);
  gate.on('secureConnection', (socket) => void admit(socket).catch((error) => turnAway(error, socket)));

  const proxy = createConnectProxy(agents, options, timing, log);
  const agentSockets = openSocketsOf(gate);
  const clients = openSocketsOf(proxy);
  await removeStaleSocket(socketPath);
  await listen(proxy, { path: socketPath });
  await chmod(socketPath, 0o660);
  await listen(gate, { host: options.agentHost, port: options.agentPort }).catch((error: unknown) => {
    proxy.close();
    throw error;
  });

  async function drain(): Promise<void> {
    gate.close();
    agents.sayGoodbye();
    // The API server beside us is finishing its own requests, which may still need new dials.
    const deadline = { ms: timing.drainMs, message: 'closing the connections that are still open' };
    await withDeadline(deadline, (bounded) => abortable(untilEmpty(clients), bounded)).catch((error) =>
      log.info(messageOf(error)),
    );
    proxy.close();
    for (const socket of [...clients, ...agentSockets]) socket.destroy();
  }

  const address = gate.address();
  return {
    agentPort: typeof address === 'object' && address ? address.port : options.agentPort,
    agentCount: () => agents.size,
    stopped: untilAborted(signal).then(drain),
  };
}

function openSocketsOf(server: Server): Set<Socket> {
  const sockets = new Set<Socket>();
  server.on('connection', (socket) => sockets.add(socket.once('close', () => sockets.delete(socket))));
  return sockets;
}

async function untilEmpty(sockets: Set<Socket>): Promise<void> {
  // Iterating a Set also visits what is added meanwhile, and skips what has left.
  for (const socket of sockets) await new Promise((resolve) => socket.once('close', resolve));
}

async function listen(server: Server, where: ListenOptions): Promise<void> {
  await once(server.listen(where), 'listening').catch((error: unknown) => {
    throw new Error(`cannot listen on ${where.path ?? `port ${where.port}`}: ${messageOf(error)}`);
  });
}

// The pod's volume outlives a container that was killed, and so does its socket file.
async function removeStaleSocket(path: string): Promise<void> {
  const found = await lstat(path).catch(() => undefined);
  if (found?.isSocket()) await unlink(path);
  else if (found) throw new Error(`${path} exists and is not a socket; give --socket another path`);
}
