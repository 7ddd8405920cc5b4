// Replaces the table of a running router, through HAProxy's runtime API.
import { addAbortSignal } from 'node:stream';
import { connect } from 'node:tls';
import { type Connector, direct } from '../kube/dialler.ts';
import { withDeadline } from '../kube/waiting.ts';
import type { KeyPair } from '../pki/certificates.ts';
import { type Table, tableText, versionKey } from './table.ts';

export interface RouterAdmin {
  host: string;
  port: number;
  dialler?: Connector;
  /** Self-signed, and held by both ends. */
  identity: KeyPair;
  /** The table's file, by which HAProxy knows it. */
  path: string;
}

// A command must fit in HAProxy's buffer of 16 KiB.
const maxPayloadBytes = 12_000;
const maxReplyLength = 16_000;
const commandMs = 5000;

/** Does nothing if the router has this table. Connections see the old one or the new, never a mix. */
export async function sendTable(router: RouterAdmin, table: Table, signal: AbortSignal): Promise<void> {
  const { path } = router;
  const version = table.find(([key]) => key === versionKey)?.[1];
  if ((await ask(router, `get map ${path} ${versionKey}`, signal)).includes(`value="${version}"`)) return;

  const prepared = await ask(router, `prepare map ${path}`, signal);
  const draft = /^New version created: (\d+)/.exec(prepared)?.[1];
  if (!draft) throw refusal(router, prepared);
  const additions = tableText(table, maxPayloadBytes).map(
    (lines) => `add map @${draft} ${path} <<\n${lines}`,
  );
  for (const command of [...additions, `commit map @${draft} ${path}`]) {
    const reply = await ask(router, command, signal);
    if (reply !== '') throw refusal(router, reply);
  }
}

function refusal({ host }: RouterAdmin, reply: string): Error {
  return new Error(`the router at ${host} did not take its table: ${reply.slice(0, 200)}`);
}

function ask(
  { host, port, dialler = direct, identity }: RouterAdmin,
  command: string,
  signal: AbortSignal,
): Promise<string> {
  const message = `the router at ${host} did not answer within ${commandMs / 1000} s`;
  return withDeadline({ ms: commandMs, message, signal }, async (bounded) => {
    // Trusting that one certificate says more than a name would.
    const socket = connect({
      socket: dialler.connect(host, port),
      ...identity,
      ca: identity.cert,
      checkServerIdentity: () => undefined,
    });
    socket.write(`${command}\n`);
    let reply = '';
    for await (const chunk of addAbortSignal(bounded, socket.setEncoding('utf8'))) {
      reply += String(chunk);
      // A spec can choose the router's image.
      if (reply.length > maxReplyLength) throw new Error(`the router at ${host} gave too long an answer`);
    }
    return reply.trim();
  });
}
