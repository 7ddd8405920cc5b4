import { once } from 'node:events';
import type { ListenOptions, Server, Socket } from 'node:net';
import { messageOf } from '../kube/errors.ts';
import type { Logger } from '../kube/log.ts';

// Anyone who reaches a port can cause the warning, and must not fill the log with it.
const warningPauseMs = 60_000;

export async function listen(server: Server, where: ListenOptions): Promise<void> {
  await once(server.listen(where), 'listening').catch((error: unknown) => {
    throw new Error(`cannot listen on ${where.path ?? `port ${where.port}`}: ${messageOf(error)}`);
  });
}

/** Past the limit, Node.js closes a connection as it arrives. The client cannot be told why, so the log is. */
export function limitConnections(server: Server, limit: number, log: Logger): void {
  let warnedAt = -Infinity;
  server.maxConnections = limit;
  server.on('drop', (dropped) => {
    if (performance.now() < warnedAt + warningPauseMs) return;
    warnedAt = performance.now();
    log.warn({ port: dropped?.localPort }, `refusing connections: the limit of ${limit} has been reached`);
  });
}

export function openSocketsOf(server: Server): Set<Socket> {
  const sockets = new Set<Socket>();
  server.on('connection', (socket) => sockets.add(socket.once('close', () => sockets.delete(socket))));
  return sockets;
}

/** For a Set, or a Map's keys, that each socket leaves as it closes. Those that are added meanwhile are awaited too. */
export async function untilClosed(sockets: Iterable<Socket>): Promise<void> {
  for (const socket of sockets) await new Promise((resolve) => socket.once('close', resolve));
}
