import { isDeepStrictEqual } from 'node:util';
import { Client } from '../../src/kube/client.ts';
import type { Connection } from '../../src/kube/connection.ts';
import { messageOf } from '../../src/kube/errors.ts';
import { configMaps, manifest } from '../../src/kube/resources.ts';
import { abortController, sleep } from '../../src/kube/waiting.ts';
import { eventually } from './eventually.ts';
import { slowMs } from './hosted.ts';

const connections = 3;
const pauseMs = 100;

/** Creates ConfigMaps and reads them back, until it is stopped. It does not repeat a write that failed. */
export class Writer {
  readonly acknowledged: string[] = [];
  readonly failures: string[] = [];
  readonly #current: () => Connection;
  readonly #stop = abortController();
  readonly #running: Promise<void>[];

  /** A function gives the credentials of the moment, as to a client that follows its kubeconfig. */
  constructor(connection: Connection | (() => Connection), prefix = 'write') {
    this.#current = typeof connection === 'function' ? connection : () => connection;
    this.#running = Array.from({ length: connections }, (_, index) => this.#write(`${prefix}-${index}`));
  }

  async stop(): Promise<void> {
    this.#stop.abort();
    await Promise.all(this.#running);
  }

  /** Stops, and returns the writes that were acknowledged and that the cluster lacks. */
  async lost(): Promise<string[]> {
    await this.stop();
    const client = new Client(this.#current());
    try {
      const stored = await eventually(() => client.list(configMaps, { namespace: 'default' }), slowMs);
      const names = new Set(stored.map(({ metadata }) => metadata.name));
      return this.acknowledged.filter((name) => !names.has(name));
    } finally {
      client.close();
    }
  }

  async #write(prefix: string): Promise<void> {
    let connection = this.#current();
    let client = new Client(connection, { timeoutMs: 15_000 });
    const { signal } = this.#stop;
    for (let count = 0; !signal.aborted; count++) {
      if (!isDeepStrictEqual(connection, this.#current())) {
        client.close();
        connection = this.#current();
        client = new Client(connection, { timeoutMs: 15_000 });
      }
      const metadata = { namespace: 'default', name: `${prefix}-${count}` };
      try {
        await client.create(configMaps, manifest(configMaps, { metadata }));
        this.acknowledged.push(metadata.name);
        if (!(await client.get(configMaps, metadata)))
          throw new Error(`${metadata.name} cannot be read back`);
      } catch (error) {
        this.failures.push(`${new Date().toISOString()} ${messageOf(error)}`);
      }
      await sleep(pauseMs, signal);
    }
    client.close();
  }
}
