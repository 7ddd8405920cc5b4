import type { Server } from 'node:net';
import { createServer, type TLSSocket } from 'node:tls';
import { messageOf } from '../../kube/errors.ts';
import type { Logger } from '../../kube/log.ts';
import { limitConnections } from '../listening.ts';
import { readTlsFolder } from '../tls-folder.ts';
import type { Timing } from '../tunnel/protocol.ts';

export interface MutualTlsOptions {
  tlsFolder: string;
  /** On each port. */
  maxConnections?: number;
  log: Logger;
}

/** Lets in only those with a certificate from the tunnel's CA, and of them only those that `admit` does not reject. */
export async function mutualTlsServer(
  { tlsFolder, maxConnections = 10_000, timing, log }: MutualTlsOptions & { timing: Timing },
  admit: (socket: TLSSocket) => Promise<void>,
): Promise<Server> {
  const server = createServer({
    ...(await readTlsFolder(tlsFolder)),
    requestCert: true,
    rejectUnauthorized: true,
    handshakeTimeout: timing.handshakeMs,
    noDelay: true,
  });
  const turnAway = (error: unknown, socket: TLSSocket): void => {
    // Only at debug level, since anyone on the network can cause it. The other end logs its side.
    log.debug(`turned a connection away: ${socket.authorizationError ?? messageOf(error)}`);
    socket.destroy();
  };
  limitConnections(server, maxConnections, log);
  server.on('tlsClientError', turnAway);
  return server.on(
    'secureConnection',
    (socket) => void admit(socket).catch((error) => turnAway(error, socket)),
  );
}
