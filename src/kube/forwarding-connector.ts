import { once } from 'node:events';
import { createServer, Socket } from 'node:net';
import { pipeline } from 'node:stream/promises';
import type { Client } from './client.ts';
import { type Connector, direct } from './dialler.ts';
import { portForward } from './port-forward.ts';
import type { ObjectRef } from './resources.ts';
import { boundPort, type Endpoint } from './transport/sockets.ts';
import { onAbort } from './waiting.ts';

const loopback = '127.0.0.1';

export interface PodPort {
  pod: ObjectRef;
  port: number;
}

interface Forwarding {
  client: Client;
  locate: (target: Endpoint) => PodPort | Promise<PodPort>;
  onFailure: (error: unknown) => void;
}

/** Connects to pods by port-forward. TLS and HTTP need a real socket, so each connection goes by way of a listener on loopback. */
export async function forwardingConnector(
  { client, locate, onFailure }: Forwarding,
  signal: AbortSignal,
): Promise<Connector> {
  const dialled = new Map<Socket, Endpoint>();

  async function forward(accepted: Socket): Promise<void> {
    // Any other program on this machine is turned away here.
    const [, target] = [...dialled].find(([{ localPort }]) => localPort === accepted.remotePort) ?? [];
    if (!target || accepted.remoteAddress !== loopback) throw new Error('the connection is not our own');
    const { pod, port } = await locate(target);
    await pipeline(accepted, await portForward(client, pod, port, signal), accepted);
  }

  const server = createServer({ noDelay: true }, (accepted) => {
    forward(accepted.on('error', () => undefined)).catch((error: unknown) => {
      onFailure(error);
      accepted.destroy();
    });
  });
  await once(server.listen(0, loopback), 'listening');
  onAbort(signal, () => server.close());
  server.unref();
  const listening = boundPort(server);
  return {
    connect(host, port) {
      const socket = direct.connect(loopback, listening);
      dialled.set(socket, { host, port });
      return socket.once('close', () => dialled.delete(socket));
    },
  };
}
