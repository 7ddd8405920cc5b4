import type { Socket } from 'node:net';
import { hostPort } from '../../api/addresses.ts';
import type { Client } from '../../kube/client.ts';
import { proxyFor } from '../../kube/config/proxy-settings.ts';
import { openThroughProxy, requestConnect } from '../../kube/transport/proxy.ts';
import { type Endpoint, openTcp, setUp, startTls } from '../../kube/transport/sockets.ts';
import { readTlsFolder } from '../tls-folder.ts';
import { resolveService } from './service-names.ts';

export interface Entrance {
  server: Endpoint;
  tlsFolder: string;
}

export interface Network extends Entrance {
  /** Of the hosted cluster. */
  client: Pick<Client, 'get'>;
  /** HTTPS_PROXY and the like, as the hosted cluster's nodes have them. */
  proxyVariables: Record<string, string>;
}

const serverName = 'konnectivity-server';

/** Asks the tunnel server for a connection. An error has its diagnosis. */
export async function enterTunnel(
  { server, tlsFolder }: Entrance,
  authority: string,
  signal: AbortSignal,
): Promise<Socket> {
  const tls = await readTlsFolder(tlsFolder);
  const socket = await startTls(await openTcp(server, signal), serverName, tls, signal);
  const { statusCode, statusMessage } = await setUp(socket, requestConnect(socket, authority), signal);
  if (statusCode === 200) return socket;
  socket.destroy();
  throw new Error(statusMessage);
}

/** Reaches `target` as a pod of the hosted cluster would. */
export function dialFromCluster(
  network: Network,
  scheme: 'http' | 'https',
  target: Endpoint,
  signal: AbortSignal,
): Promise<Socket> {
  const open = async ({ host, port }: Endpoint): Promise<Socket> =>
    enterTunnel(network, hostPort(await resolveService(network.client, host, signal), port), signal);
  const proxy = proxyFor(
    `${scheme}://${hostPort(target.host, target.port)}`,
    undefined,
    network.proxyVariables,
  );
  return proxy ? openThroughProxy(new URL(proxy), target, signal, open) : open(target);
}
