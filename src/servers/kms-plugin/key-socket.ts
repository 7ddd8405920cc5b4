import { once } from 'node:events';
import { chmod, lstat, unlink } from 'node:fs/promises';
import { createServer } from 'node:net';
import { Server, ServerCredentials, status, type handleUnaryCall } from '@grpc/grpc-js';
import { messageOf } from '../../kube/errors.ts';
import type { Logger } from '../../kube/log.ts';
import { openSocketsOf, untilClosed } from '../listening.ts';
import type { CheckedKey } from './checked-key.ts';
import { problemOf, within, type Deadline } from './cloud-key.ts';
import { kmsService } from './kms-service.ts';

export interface KeySocket {
  /** Resolves when no client is connected. */
  idle(): Promise<void>;
  close(): void;
}

const maxRequestBytes = 64 * 1024;
const maxCallMs = 30_000;
// Lets the cause reach the API server before its own timeout does.
const replyMarginMs = 100;

/** Serves KMS v2 for one key. */
export async function serveKey(key: CheckedKey, path: string, log: Logger): Promise<KeySocket> {
  function unary<Request extends { uid?: string }>(
    answer: (request: Request, deadline: Deadline) => Promise<object>,
  ): handleUnaryCall<Request, object> {
    return (call, reply) => {
      const leftMs = Number(call.getDeadline()) - Date.now() - replyMarginMs;
      within(Math.min(Math.max(leftMs, 0), maxCallMs), (deadline) => answer(call.request, deadline)).then(
        (response) => reply(null, response),
        (error: unknown) => {
          const details = problemOf(error);
          log.warn({ key: key.name, uid: call.request.uid }, `${call.getPath()} failed: ${details}`);
          reply({ code: status.UNAVAILABLE, details });
        },
      );
    };
  }

  const grpc = new Server({ 'grpc.enable_channelz': 0, 'grpc.max_receive_message_length': maxRequestBytes });
  grpc.addService(kmsService(), {
    Status: unary(async (_, deadline) => ({ version: 'v2', ...(await key.status(deadline)) })),
    Encrypt: unary<{ plaintext: Buffer; uid: string }>(({ plaintext }, deadline) =>
      key.encrypt(plaintext, deadline),
    ),
    Decrypt: unary<{ ciphertext: Buffer; uid: string }>(async ({ ciphertext }, deadline) => ({
      plaintext: await key.decrypt(ciphertext, deadline),
    })),
  });

  // A listener of our own, because gRPC's does not tell who is connected.
  const injector = grpc.createConnectionInjector(ServerCredentials.createInsecure());
  const listener = createServer((socket) => injector.injectConnection(socket));
  const clients = openSocketsOf(listener);
  try {
    // The pod's volume outlives a container that was killed, and so does its socket file.
    if ((await lstat(path).catch(() => undefined))?.isSocket()) await unlink(path);
    await once(listener.listen({ path }), 'listening');
    await chmod(path, 0o660);
  } catch (error) {
    throw new Error(`cannot listen on ${path} for key ${key.name}: ${messageOf(error)}`, { cause: error });
  }

  return {
    idle: () => untilClosed(clients),
    close() {
      listener.close();
      grpc.forceShutdown();
    },
  };
}
