import { constants, type Http2Stream } from 'node:http2';
import type { Socket } from 'node:net';

/**
 * Joins a socket that allows half-close to a stream. Each direction ends by itself, and a failure ends both.
 * With `socketSpeaksFirst`, nothing is written to the socket until it has sent a byte or ended.
 */
export function splice(socket: Socket, stream: Http2Stream, { socketSpeaksFirst = false } = {}): void {
  const socketClosed = (failed: boolean): void => {
    if (!socket.readableEnded) stream.close(constants.NGHTTP2_CONNECT_ERROR);
    // All that the socket had to say has been read, and is still worth delivering.
    else if (failed && stream.writableFinished) stream.close();
    else if (failed) stream.once('finish', () => stream.close());
    stream.unpipe(socket).resume();
  };
  const streamClosed = (): void => {
    if (stream.rstCode) socket.destroy();
    else socket.destroySoon();
  };

  // 'close' follows every error, and is where both are dealt with.
  socket.on('error', () => undefined).once('close', socketClosed);
  stream.on('error', () => undefined).once('close', streamClosed);
  // When the peer closes the stream in the middle of a write, Node waits for that write for ever.
  stream.once('end', () => stream.closed && stream.destroy());
  if (socket.destroyed) return socketClosed(true);
  if (stream.destroyed) return streamClosed();

  const release = (): void => {
    socket.off('data', release).off('end', release);
    stream.pipe(socket);
  };
  socket.pipe(stream);
  if (socketSpeaksFirst && !socket.readableEnded) socket.on('data', release).on('end', release);
  else release();
}
