import { once } from 'node:events';
import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { connect, createServer, type AddressInfo, type Server, type Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { abortController } from '../../src/kube/waiting.ts';

/** Listens on loopback until the test ends, and returns the port. */
export async function listen(server: Server, host: string = '127.0.0.1'): Promise<number> {
  const sockets = new Set<Socket>();
  server.on('connection', (socket) => sockets.add(socket.on('error', () => undefined)));
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  await once(server.listen(0, host), 'listening');
  return (server.address() as AddressInfo).port;
}

/** A controller that aborts when the test ends, if it has not by then. */
export function testController(): AbortController {
  const controller = abortController();
  onTestFinished(() => controller.abort());
  return controller;
}

/** A folder with these files in it, removed when the test ends. */
export async function folderWith(files: Record<string, string | Buffer> = {}): Promise<string> {
  const folder = await mkdtemp(join(tmpdir(), 'files-'));
  onTestFinished(() => rm(folder, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) {
    await mkdir(dirname(join(folder, name)), { recursive: true });
    await writeFile(join(folder, name), content, { mode: 0o700 });
  }
  return folder;
}

export interface Relay {
  port: number;
  /** New connections go to these loopback ports in turn. With none, they are reset. */
  targets: number[];
  accepted: number;
  /** Resets every open connection. */
  reset(): void;
  /** Open connections stay open and never carry another byte. */
  silence(): void;
}

/** A TCP relay that stands in for a load balancer or a bad network. */
export async function startRelay(...targets: number[]): Promise<Relay> {
  const pairs = new Set<[Socket, Socket]>();
  const server = createServer({ noDelay: true }, (client) => {
    const port = relay.targets[relay.accepted++ % relay.targets.length];
    if (port === undefined) return void client.resetAndDestroy();
    const upstream = connect({ host: '127.0.0.1', port, noDelay: true });
    const pair: [Socket, Socket] = [client, upstream];
    pairs.add(pair);
    client.pipe(upstream).pipe(client);
    upstream.on('error', () => pairs.has(pair) && client.destroy());
    client.once('close', () => pairs.delete(pair) && upstream.destroy());
    server.once('close', () => upstream.destroy());
  });
  server.setMaxListeners(0);
  const relay: Relay = {
    port: await listen(server),
    targets,
    accepted: 0,
    reset() {
      for (const [client] of pairs) client.resetAndDestroy();
    },
    silence() {
      for (const pair of pairs) for (const socket of pair) socket.unpipe().pause();
      pairs.clear();
    },
  };
  return relay;
}
