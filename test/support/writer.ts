import { Client } from '../../src/kube/client.ts';
import type { Connection } from '../../src/kube/connection.ts';
import { messageOf } from '../../src/kube/errors.ts';
import { configMaps, manifest } from '../../src/kube/resources.ts';
import { abortController, sleep } from '../../src/kube/waiting.ts';

const connections = 3;
const pauseMs = 100;

/** Creates ConfigMaps and reads them back, until it is stopped. It does not repeat a write that failed. */
export class Writer {
  readonly acknowledged: string[] = [];
  readonly failures: string[] = [];
  readonly #stop = abortController();
  readonly #running: Promise<void>[];

  constructor(connection: Connection) {
    this.#running = Array.from({ length: connections }, (_, index) => this.#write(connection, index));
  }

  async stop(): Promise<void> {
    this.#stop.abort();
    await Promise.all(this.#running);
  }

  async #write(connection: Connection, index: number): Promise<void> {
    const client = new Client(connection, { timeoutMs: 15_000 });
    const { signal } = this.#stop;
    for (let count = 0; !signal.aborted; count++) {
      const metadata = { namespace: 'default', name: `write-${index}-${count}` };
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
