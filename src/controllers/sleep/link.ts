import { EventEmitter } from 'node:events';
import { createInterface } from 'node:readline';
import { connect, type TLSSocket } from 'node:tls';
import { isDetour } from '../../control-plane/activator.ts';
import { contentHash } from '../../kube/content-hash.ts';
import type { Connector } from '../../kube/dialler.ts';
import { parseJson } from '../../kube/json.ts';
import { onAbort } from '../../kube/waiting.ts';
import type { KeyPair } from '../../pki/certificates.ts';
import { activatorPorts, linkOptions, type Sleeper, sleeperPorts } from '../../sleep/activator-protocol.ts';
import type { Caches } from '../caches.ts';

interface Events {
  /** A client is waiting for the cluster of this control-plane namespace. */
  connection: [namespace: string];
  lost: [];
}

const connectMs = 5000;

/** The operator's side of the activator: who has which port, and the connection to each of its pods. */
export class ActivatorLink extends EventEmitter<Events> {
  readonly #ports = new Map<string, number>();
  readonly #links = new Map<string, { socket: TLSSocket; cert: string; sent?: string }>();
  readonly #pods: Connector;

  constructor(caches: Caches, pods: Connector, signal: AbortSignal) {
    super();
    this.#pods = pods;
    for (const { metadata, ports } of caches.entrances.list().filter(isDetour))
      if (metadata.namespace && ports?.[0]?.port) this.#ports.set(metadata.namespace, ports[0].port);
    onAbort(signal, () => this.#links.forEach(({ socket }) => socket.destroy()));
  }

  portOf(namespace: string): number {
    const held = this.#ports.get(namespace);
    if (held) return held;
    // From a hash, so that a port that has just been given up does not go to the next cluster that asks.
    const start = Number.parseInt(contentHash(namespace, 7), 16);
    const taken = new Set(this.#ports.values());
    for (let step = 0; step < sleeperPorts.count; step++) {
      const port = sleeperPorts.first + ((start + step) % sleeperPorts.count);
      if (taken.has(port)) continue;
      this.#ports.set(namespace, port);
      return port;
    }
    throw new Error(`the activator has no port left: it serves ${sleeperPorts.count} clusters`);
  }

  /** Gives up the ports of all other namespaces. */
  keepPorts(namespaces: ReadonlySet<string>): void {
    for (const namespace of this.#ports.keys()) if (!namespaces.has(namespace)) this.#ports.delete(namespace);
  }

  /** Has exactly these pods connected, and holding this table. */
  send(hosts: string[], identity: KeyPair, table: Sleeper[]): void {
    for (const [host, { socket, cert }] of this.#links)
      if (!hosts.includes(host) || cert !== identity.cert) socket.destroy();
    const line = `${JSON.stringify(table)}\n`;
    for (const host of hosts) {
      const link = this.#links.get(host) ?? { socket: this.#open(host, identity), cert: identity.cert };
      if (link.sent !== line) link.socket.write(line);
      this.#links.set(host, { ...link, sent: line });
    }
  }

  #open(host: string, identity: KeyPair): TLSSocket {
    const options = { ...linkOptions(identity), checkServerIdentity: () => undefined };
    const socket = connect({ socket: this.#pods.connect(host, activatorPorts.admin), ...options });
    socket
      .setNoDelay(true)
      .setKeepAlive(true, 15_000)
      .setTimeout(connectMs, () => socket.destroy());
    socket.once('secureConnect', () => socket.setTimeout(0));
    socket.once('close', () => {
      this.#links.delete(host);
      this.emit('lost');
    });
    createInterface({ input: socket.on('error', () => undefined) })
      .on('error', () => undefined)
      .on('line', (line) => {
        const namespace = parseJson(line);
        if (typeof namespace === 'string' && this.#ports.has(namespace)) this.emit('connection', namespace);
      });
    return socket;
  }
}
