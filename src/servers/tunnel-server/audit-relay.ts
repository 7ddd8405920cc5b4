// An exception to "every dial ends on a node": the audit webhook's receiver is on the management side.
//
// The API server's audit backend asks for `auditRelayAddress` and then speaks SOCKS5 (RFC 1928). A tenant can make
// it ask for that address too, with a webhook's URL or a redirect, but then it speaks TLS or HTTP, and neither starts
// with SOCKS' first byte. TLS runs from the API server to the receiver, so no event or credential is read here.
import type { Socket } from 'node:net';
import ipaddr from 'ipaddr.js';
import { canonicalAddress, hostPort } from '../../api/addresses.ts';
import type { Dialler } from '../../kube/dialler.ts';
import { messageOf } from '../../kube/errors.ts';
import type { Logger } from '../../kube/log.ts';
import { readBytes, socks } from '../../kube/transport/proxy.ts';
import { join, openTcp, setUp, type Endpoint } from '../../kube/transport/sockets.ts';
import { answerWithin, withDeadline } from '../../kube/waiting.ts';
import { oneLine, type Timing } from '../tunnel/protocol.ts';

export interface AuditRoute {
  receiver: Endpoint;
  dialler: Dialler;
}

const outcomes = { connected: 0, notAllowed: 2, unreachable: 4 };

function reply(outcome: number): Buffer {
  return Buffer.from([socks.version, outcome, 0, socks.ipv4, 0, 0, 0, 0, 0, 0]);
}

async function readRequest(client: Socket): Promise<Endpoint> {
  const readCounted = async (): Promise<Buffer> =>
    readBytes(client, (await readBytes(client, 1)).readUInt8());
  if ((await readBytes(client, 1)).readUInt8() !== socks.version) throw new Error('it does not speak SOCKS5');
  await readCounted();
  client.write(Buffer.from([socks.version, socks.noLogin]));
  const [, , , addressType] = await readBytes(client, 4);
  const host =
    addressType === socks.name
      ? (await readCounted()).toString()
      : ipaddr.fromByteArray([...(await readBytes(client, addressType === socks.ipv6 ? 16 : 4))]).toString();
  return { host, port: (await readBytes(client, 2)).readUInt16BE() };
}

function nameOf({ host, port }: Endpoint): string {
  return hostPort(canonicalAddress(host), port);
}

/** Serves one connection of the audit backend. It dials the receiver and nothing else. */
export async function relayAudit(
  client: Socket,
  { receiver, dialler }: AuditRoute,
  timing: Timing,
  log: Logger,
): Promise<void> {
  const deadline = answerWithin(timing.targetMs);
  const target = await withDeadline(deadline, (signal) => setUp(client, readRequest(client), signal)).catch(
    (error: unknown) => log.debug(`turned a client of the audit relay away: ${messageOf(error)}`),
  );
  if (!target) return;

  const refuse = (outcome: number, cause: string): void => {
    log.warn({ receiver: nameOf(receiver) }, `cannot deliver audit events: ${cause}`);
    client.write(reply(outcome));
    client.destroySoon();
  };
  if (nameOf(target) !== nameOf(receiver))
    return refuse(outcomes.notAllowed, `it redirects to ${oneLine(nameOf(target))}`);
  const upstream = await withDeadline(deadline, (signal) => openTcp(receiver, signal, dialler)).catch(
    (error: unknown) => refuse(outcomes.unreachable, messageOf(error)),
  );
  if (!upstream) return;
  client.write(reply(outcomes.connected));
  await join(client, upstream);
}
