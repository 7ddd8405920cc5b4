import { once } from 'node:events';
import type { ListenOptions, Server, Socket } from 'node:net';
import { messageOf } from '../kube/errors.ts';

export async function listen(server: Server, where: ListenOptions): Promise<void> {
  await once(server.listen(where), 'listening').catch((error: unknown) => {
    throw new Error(`cannot listen on ${where.path ?? `port ${where.port}`}: ${messageOf(error)}`);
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
