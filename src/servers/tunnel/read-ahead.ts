import type { Socket } from 'node:net';
import { Duplex } from 'node:stream';

/**
 * Node's HTTP/2 stops reading while a write is unfinished. With Node at both ends and bulk data going both
 * ways, the kernel's buffers fill and each waits for the other for ever. This keeps reading up to `maxBytes`
 * meanwhile, so with more room than the flow-control window the peer's write always finishes.
 */
export function withReadAhead(socket: Socket, maxBytes: number): Duplex {
  const buffered = new Duplex({
    readableHighWaterMark: maxBytes,
    read: () => void socket.resume(),
    write: (chunk, _, done) => void socket.write(chunk, done),
    writev(chunks, done) {
      socket.write(Buffer.concat(chunks.map(({ chunk }) => chunk)), done);
    },
    final: (done) => void socket.end(done),
    destroy(error, done) {
      socket.destroy();
      done(error);
    },
  });
  socket.on('data', (chunk) => buffered.push(chunk) || socket.pause());
  socket.on('error', () => undefined).once('close', () => buffered.destroy());
  return buffered;
}
