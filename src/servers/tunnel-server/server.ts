import { chmod, lstat, unlink } from 'node:fs/promises';
import type { Server } from 'node:net';
import { messageOf } from '../../kube/errors.ts';
import { abortable, untilAborted, withDeadline } from '../../kube/waiting.ts';
import { listen, openSocketsOf, untilClosed } from '../listening.ts';
import { defaultTiming, type Timing } from '../tunnel/protocol.ts';
import { type GateOptions, openAgentGate } from './agent-gate.ts';
import type { Carrier } from './carrier.ts';
import { createConnectProxy, type Exceptions } from './connect-proxy.ts';
import { konnectivity, type KonnectivityServer } from './konnectivity.ts';
import { mutualTlsServer } from './mutual-tls.ts';

interface ServerOptions extends Exceptions, GateOptions {
  socketPath: string;
  /** It then takes the agents, and we open no port for them. */
  konnectivity?: KonnectivityServer | undefined;
  /** For the control plane's other pods. `name` is the common name of their certificate. */
  entrance?: { port: number; name: string } | undefined;
  timing?: Timing;
}

export interface TunnelServer extends Pick<Carrier, 'agentPort' | 'agentCount'> {
  /** Resolves once the signal has aborted and open connections have drained. */
  stopped: Promise<void>;
}

/** Resolves once the API server's socket and every port are listening. */
export async function startTunnelServer(options: ServerOptions): Promise<TunnelServer> {
  const { socketPath, log, signal, timing = defaultTiming } = options;
  await removeStaleSocket(socketPath);
  const carrier = options.konnectivity
    ? konnectivity(options.konnectivity, timing)
    : await openAgentGate(options, timing);
  const proxy = createConnectProxy(carrier, options, timing, log);
  const clients = openSocketsOf(proxy);
  let entrance: Server | undefined;

  async function drain(): Promise<void> {
    carrier.leave?.();
    entrance?.close();
    // The API server beside us is finishing its own requests, which may still need new dials.
    const deadline = { ms: timing.drainMs, message: 'closing the connections that are still open' };
    await withDeadline(deadline, (bounded) => abortable(untilClosed(clients), bounded)).catch((error) =>
      log.info(messageOf(error)),
    );
    proxy.close();
    for (const socket of clients) socket.destroy();
    carrier.close?.();
  }

  try {
    await listen(proxy, { path: socketPath });
    await chmod(socketPath, 0o660);
    entrance = await openEntrance(proxy, { ...options, timing });
  } catch (error) {
    await drain();
    throw error;
  }
  return {
    agentPort: carrier.agentPort,
    agentCount: carrier.agentCount,
    stopped: untilAborted(signal).then(drain),
  };
}

async function openEntrance(
  proxy: Server,
  options: ServerOptions & { timing: Timing },
): Promise<Server | undefined> {
  const { entrance, agentHost } = options;
  if (!entrance) return undefined;
  const server = await mutualTlsServer(options, async (socket) => {
    // Every node has a certificate from the same CA.
    if (socket.getPeerCertificate().subject.CN !== entrance.name)
      throw new Error(`it is not ${entrance.name}`);
    socket.allowHalfOpen = true;
    proxy.emit('connection', socket);
  });
  await listen(server, { host: agentHost, port: entrance.port });
  return server;
}

// The pod's volume outlives a container that was killed, and so does its socket file.
async function removeStaleSocket(path: string): Promise<void> {
  const found = await lstat(path).catch(() => undefined);
  if (found?.isSocket()) await unlink(path);
  else if (found) throw new Error(`${path} exists and is not a socket; give --socket another path`);
}
