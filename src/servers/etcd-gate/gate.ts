// Raft drops every write that reaches the leader while it hands over, and the API server does not try again.
// So an API server reaches etcd through this relay, which the operator closes for that moment. It sees only TLS.
import { createServer, type Socket } from 'node:net';
import { createServer as createTlsServer, type SecureContextOptions, type TLSSocket } from 'node:tls';
import { maxHoldMs } from '../../etcd/gate-protocol.ts';
import { messageOf } from '../../kube/errors.ts';
import type { Logger } from '../../kube/log.ts';
import { openTcp, type Endpoint } from '../../kube/transport/sockets.ts';
import { untilAborted, withDeadline } from '../../kube/waiting.ts';
import { listen, untilClosed } from '../listening.ts';

interface GateOptions {
  /** Where the API server connects. */
  listen: Endpoint;
  /** Where the operator does. */
  control: { host?: string; port: number };
  etcd: Endpoint;
  tls: SecureContextOptions;
  log: Logger;
  signal: AbortSignal;
}

// The Service may still list a member whose node has died, and the next attempt is likely to get another.
const dial = { ms: 2000, attempts: 4 };

/** Resolves once it listens. `stopped` resolves once the signal has aborted and the API server has hung up. */
export async function startGate(options: GateOptions): Promise<{ stopped: Promise<void> }> {
  const { log, signal } = options;
  const upstreams = new Map<Socket, Socket>();
  const holders = new Set<TLSSocket>();

  async function relay(client: Socket): Promise<void> {
    const upstream = await connectTo(options.etcd);
    if (client.destroyed) return void upstream.destroy();
    upstreams.set(client, upstream);
    client.once('close', () => upstreams.delete(client) && upstream.destroy());
    upstream.once('close', () => client.destroySoon());
    upstream.pipe(client);
    if (holders.size === 0) client.pipe(upstream);
  }

  function hold(holder: TLSSocket): void {
    if (holders.size === 0) for (const [client, upstream] of upstreams) client.unpipe(upstream);
    holders.add(holder);
    const limit = setTimeout(() => holder.destroy(), maxHoldMs);
    holder.once('close', () => {
      clearTimeout(limit);
      holders.delete(holder);
      if (holders.size === 0) for (const [client, upstream] of upstreams) client.pipe(upstream);
    });
    holder.on('error', () => undefined).resume();
    holder.write('held\n');
  }

  const entrance = createServer({ noDelay: true }, (client) => {
    client.on('error', () => undefined);
    relay(client).catch((error: unknown) => {
      log.warn(`cannot reach etcd: ${messageOf(error)}`);
      client.destroy();
    });
  });
  const control = createTlsServer({ ...options.tls, requestCert: true, handshakeTimeout: 5000 }, hold);
  control.on('tlsClientError', (_, socket) => socket.destroy());
  await listen(entrance, options.listen);
  await listen(control, options.control);

  async function drain(): Promise<void> {
    await untilClosed(upstreams.keys());
    entrance.close();
    control.close();
  }
  return { stopped: untilAborted(signal).then(drain) };
}

async function connectTo(etcd: Endpoint): Promise<Socket> {
  const deadline = { ms: dial.ms, message: `no connection within ${dial.ms / 1000} s` };
  for (let attempt = 1; ; attempt++) {
    try {
      return await withDeadline(deadline, (signal) => openTcp(etcd, signal));
    } catch (error) {
      if (attempt === dial.attempts) throw error;
    }
  }
}
