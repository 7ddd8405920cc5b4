import { once } from 'node:events';
import { connect, type ConnectionOptions } from 'node:tls';

/** Whether a server completes a handshake. Any failure but its refusal is thrown. */
export async function accepts(options: ConnectionOptions): Promise<boolean> {
  const socket = connect({ rejectUnauthorized: false, ...options });
  try {
    await once(socket, 'secureConnect');
    return true;
  } catch (error) {
    if (/alert (protocol version|handshake failure)/.test(error.message)) return false;
    throw error;
  } finally {
    socket.on('error', () => undefined).destroy();
  }
}
