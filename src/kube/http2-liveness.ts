import type { Http2Session } from 'node:http2';
import type { Socket } from 'node:net';

/** Pings the peer, and destroys the socket if a whole interval then passes without a byte from it. */
export function dropWhenSilent(session: Http2Session, socket: Socket, intervalMs: number): void {
  let bytesAtLastPing = -1;
  const timer = setInterval(() => {
    if (session.destroyed) return;
    // Any byte counts, because on a slow link the answer queues behind data.
    if (socket.bytesRead === bytesAtLastPing) {
      socket.destroy(new Error(`the connection was silent for ${intervalMs / 1000} s`));
      return;
    }
    bytesAtLastPing = socket.bytesRead;
    session.ping(() => undefined);
  }, intervalMs).unref();
  socket.once('close', () => clearInterval(timer));
}
