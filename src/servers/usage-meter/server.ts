// The API server has room for one audit webhook. The meter takes that place, and passes each batch on to the user's.
import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server } from 'node:http';
import { text } from 'node:stream/consumers';
import type { Logger } from 'pino';
import type { usagePorts } from '../../api/ports.ts';
import { Client } from '../../kube/client.ts';
import type { Connection } from '../../kube/connection.ts';
import type { Dialler } from '../../kube/dialler.ts';
import { isApiError, messageOf } from '../../kube/errors.ts';
import { isRecord, parseJson } from '../../kube/json.ts';
import { onAbort } from '../../kube/waiting.ts';
import { maxReplyNesting } from '../../kube/wire.ts';
import type { Usage } from '../../sleep/use.ts';
import { Meter } from './meter.ts';

interface Options {
  ports: typeof usagePorts;
  /** The user's audit webhook. */
  receiver?: Connection | undefined;
  dialler: Dialler;
  log: Logger;
  signal: AbortSignal;
}

export async function startMeter({ ports, receiver, dialler, log, signal }: Options): Promise<void> {
  const url = receiver && new URL(receiver.server);
  const client = url && new Client({ ...receiver, server: url.origin }, { dialler });
  const meter = new Meter();

  async function take(request: IncomingMessage): Promise<number> {
    const body = await text(request);
    // An event may hold the object that was written, and a refusal would lose the whole batch.
    const batch = parseJson(body, maxReplyNesting);
    if (!isRecord(batch) || !Array.isArray(batch.items)) return 400;
    for (const event of batch.items) meter.note(event);
    await client?.request({ method: 'POST', path: url?.pathname ?? '/', body });
    return 200;
  }

  const events = createServer((request, response) => {
    void take(request)
      .catch((error: unknown) => {
        // The error's own message has the path, which may be a credential.
        const cause = isApiError(error)
          ? `HTTP ${error.code}`
          : messageOf(error instanceof Error && error.cause);
        log.warn(`cannot deliver audit events: ${cause}`);
        // On this the API server sends the batch again.
        return isApiError(error) && error.code >= 400 ? error.code : 500;
      })
      .then((status) => response.writeHead(status).end());
  });
  const report = createServer({ requestTimeout: 5000, headersTimeout: 5000 }, (_, response) => {
    response
      .writeHead(200, { 'content-type': 'application/json' })
      .end(JSON.stringify({ idleMs: meter.idleMs, used: meter.used } satisfies Usage));
  });
  const listen = async (server: Server, port: number, host?: string): Promise<void> => {
    await once(server.listen({ port, host }), 'listening');
    onAbort(signal, () => server.close().closeAllConnections());
  };
  await listen(events, ports.events, '127.0.0.1');
  await listen(report, ports.report);
}
