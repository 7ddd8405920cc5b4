import { Duplex } from 'node:stream';
import { WebSocket } from 'ws';
import type { Client } from './client.ts';
import { ApiError } from './errors.ts';
import { keyOf } from './keys.ts';
import { type ObjectRef, pods } from './resources.ts';
import { objectPath } from './wire.ts';

// The kubelet's WebSocket protocol: a message starts with the number of its channel, and a channel with its port.
const protocol = 'v4.channel.k8s.io';
const dataChannel = 0;
const portBytes = 2;

/** A connection to a port on a pod's loopback, through the API server. */
export function portForward(
  client: Client,
  pod: ObjectRef,
  port: number,
  signal: AbortSignal,
): Promise<Duplex> {
  const call = {
    action: `forward a port of pod ${keyOf(pod)}`,
    path: objectPath(pods, pod, 'portforward'),
    query: { ports: port },
    signal,
  };
  return client.upgrade(call, async (socket, url, headers) => {
    const options = { headers, createConnection: () => socket.ref(), perMessageDeflate: false };
    const webSocket = new WebSocket(url.replace(/^http/, 'ws'), protocol, options);
    const stream = streamOf(webSocket);
    await new Promise((resolve, reject) => {
      webSocket.once('open', resolve).once('error', reject);
      webSocket.once('unexpected-response', (_, { statusCode = 0 }) => {
        const cause =
          statusCode === 403 ? 'it needs get and create on pods/portforward' : `HTTP ${statusCode}`;
        reject(new ApiError(statusCode, 'Failure', `cannot ${call.action}: ${cause}`));
      });
    });
    return stream;
  });
}

function streamOf(webSocket: WebSocket): Duplex {
  const stream = new Duplex({
    read: () => webSocket.resume(),
    write: (chunk: Buffer, _, done) => webSocket.send(Buffer.concat([Buffer.of(dataChannel), chunk]), done),
    destroy(error, done) {
      webSocket.terminate();
      done(error);
    },
  });
  const announced = new Set<number | undefined>();
  webSocket.on('message', (message: Buffer) => {
    const [channel] = message;
    const payload = message.subarray(announced.has(channel) ? 1 : 1 + portBytes);
    announced.add(channel);
    if (payload.length === 0) return;
    if (channel !== dataChannel) stream.destroy(new Error(payload.toString()));
    else if (!stream.push(payload)) webSocket.pause();
  });
  // A refusal can come with the handshake. It waits for the first read: HTTP and TLS hang on a stream that is already destroyed.
  webSocket.once('open', () => webSocket.pause());
  webSocket.on('close', () => stream.push(null)).on('error', (error) => stream.destroy(error));
  // A handshake that fails has no caller to listen, and must not crash the process.
  return stream.on('error', () => undefined);
}
