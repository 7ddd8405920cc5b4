// Holds the connections to sleeping clusters, and tells the operator of them. It has no access to the management
// cluster's API, and knows only what the operator last sent.
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { createServer, type TLSSocket } from 'node:tls';
import type { Logger } from 'pino';
import { parseJson } from '../../kube/json.ts';
import { onAbort } from '../../kube/waiting.ts';
import { linkOptions, type Sleeper } from '../../sleep/activator-protocol.ts';
import { defaultLimits, Door } from './door.ts';

interface Options {
  identity: { cert: string; key: string };
  adminPort: number;
  log: Logger;
  signal: AbortSignal;
}

/** The least time between two reports of one cluster. */
const repeatMs = 500;

/** Resolves once it listens for the operator. */
export async function startActivator(options: Options): Promise<void> {
  const { identity, adminPort, log, signal } = options;
  const doors = new Map<number, { id: string; door: Door }>();
  const links = new Set<TLSSocket>();

  const report = (id: string): void => {
    for (const link of links) link.write(`${JSON.stringify(id)}\n`);
  };

  function open(sleeper: Sleeper): Door {
    let reportedAt = -Infinity;
    const onUse = (): void => {
      if (performance.now() < reportedAt + repeatMs) return;
      reportedAt = performance.now();
      report(sleeper.id);
    };
    return new Door(sleeper, { log, limits: defaultLimits, onUse });
  }

  function follow(table: Sleeper[]): void {
    const wanted = new Map(table.map((each) => [each.port, each]));
    for (const [port, { id, door }] of doors) {
      if (wanted.get(port)?.id === id) continue;
      door.close();
      doors.delete(port);
    }
    for (const [port, sleeper] of wanted) {
      if (!doors.has(port)) doors.set(port, { id: sleeper.id, door: open(sleeper) });
      doors.get(port)?.door.update(sleeper);
    }
  }

  const admin = createServer(
    { ...linkOptions(identity), requestCert: true, handshakeTimeout: 5000 },
    (link) => {
      links.add(link.setKeepAlive(true, 15_000).setNoDelay(true));
      link.on('error', () => undefined).once('close', () => links.delete(link));
      createInterface({ input: link })
        .on('error', () => undefined)
        .on('line', (line) => {
          // The last line of a connection that broke may be cut short.
          const table = parseJson(line);
          if (Array.isArray(table)) follow(table);
        });
      for (const { id, door } of doors.values()) if (door.isAskedFor) report(id);
    },
  );
  await once(admin.listen(adminPort), 'listening');
  onAbort(signal, () => {
    admin.close();
    follow([]);
    for (const link of links) link.destroy();
  });
}
