import type { Duplex } from 'node:stream';
import { join } from '../../kube/transport/sockets.ts';
import { oneLine } from './protocol.ts';

export interface Refusal {
  status: number;
  diagnosis: string;
}

export const connected = 'HTTP/1.1 200 OK\r\n\r\n';

export async function accept(client: Duplex, upstream: Duplex): Promise<void> {
  client.write(connected);
  await join(client, upstream);
}

// Go's clients show only the reason phrase, so the diagnosis goes there and not in the body.
export function refuse(client: Duplex, { status, diagnosis }: Refusal): void {
  const head = `HTTP/1.1 ${status} ${oneLine(diagnosis, 900)}\r\nContent-Length: 0\r\nConnection: close\r\n\r\n`;
  client.end(head, () => client.destroy());
}
