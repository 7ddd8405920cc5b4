import { createServer, type Server } from 'node:http';
import { Socket } from 'node:net';
import { auditRelayAddress } from '../../api/names.ts';
import { messageOf } from '../../kube/errors.ts';
import type { Logger } from '../../kube/log.ts';
import { type Endpoint, openTcp } from '../../kube/transport/sockets.ts';
import { answerWithin, withDeadline } from '../../kube/waiting.ts';
import { accept, connected, refuse } from '../tunnel/connect-replies.ts';
import { parseTarget, type Timing } from '../tunnel/protocol.ts';
import { splice } from '../tunnel/splice.ts';
import { relayAudit, type AuditRoute } from './audit-relay.ts';
import type { Carrier } from './carrier.ts';

/** The dials that end on the management side. */
export interface Exceptions {
  audit?: AuditRoute | undefined;
  /** Servers of our own, by the host and port that the API server asks for. */
  direct?: ReadonlyMap<string, Endpoint> | undefined;
}

async function passOn(client: Socket, target: Endpoint, timing: Timing): Promise<void> {
  const deadline = answerWithin(timing.targetMs);
  const upstream = await withDeadline(deadline, (signal) => openTcp(target, signal)).catch((error: unknown) =>
    refuse(client, { status: 502, diagnosis: `cannot reach ${target.host}: ${messageOf(error)}` }),
  );
  if (upstream) await accept(client, upstream);
}

/** The HTTP CONNECT proxy that kube-apiserver's egress selector talks to. No client chooses what it dials itself. */
export function createConnectProxy(
  carrier: Carrier,
  { audit, direct }: Exceptions,
  timing: Timing,
  log: Logger,
): Server {
  async function connect(authority: string, client: Socket, earlyBytes: Buffer): Promise<void> {
    if (audit && authority === auditRelayAddress) {
      client.write(connected);
      client.unshift(earlyBytes);
      return relayAudit(client, audit, timing, log);
    }
    const own = direct?.get(authority);
    if (own) {
      client.unshift(earlyBytes);
      return passOn(client, own, timing);
    }
    const target = parseTarget(authority);
    if (!target) return refuse(client, { status: 400, diagnosis: 'the target must be host:port' });
    const result = await carrier.dial(authority, target.host);
    if ('diagnosis' in result) {
      log.debug({ target: authority }, result.diagnosis);
      return refuse(client, result);
    }
    if (earlyBytes.length > 0) result.write(earlyBytes);
    if (result instanceof Socket) return accept(client, result);
    client.write(connected);
    // The API server fails a dial if any byte arrives together with the 200.
    return splice(client, result, { socketSpeaksFirst: earlyBytes.length === 0 });
  }

  const limits = {
    maxHeaderSize: 8192,
    headersTimeout: timing.handshakeMs,
    requestTimeout: timing.handshakeMs,
    connectionsCheckingInterval: Math.ceil(timing.handshakeMs / 2),
  };
  const server = createServer(limits, (_, response) => {
    response.writeHead(405, 'only CONNECT is served here', { allow: 'CONNECT', connection: 'close' }).end();
  });
  return server.on('connect', (request, client, earlyBytes) => {
    client.on('error', () => undefined);
    if (!(client instanceof Socket)) return;
    connect(request.url ?? '', client, earlyBytes).catch((error: unknown) => {
      log.error({ err: error }, 'a dial failed');
      client.destroy();
    });
  });
}
