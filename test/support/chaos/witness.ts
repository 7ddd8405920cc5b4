import { expect } from 'vitest';
import { isTrue } from '../../../src/api/conditions.ts';
import type { Connection } from '../../../src/kube/connection.ts';
import { abortController, sleep } from '../../../src/kube/waiting.ts';
import { eventually } from '../eventually.ts';
import type { Hosted } from '../hosted.ts';
import { Writer } from '../writer.ts';

/** Two of the operator's probes, with their deadlines. */
const lastingMs = 80_000;

/** Writes to a cluster throughout, and holds its status against what it sees. */
export class Witness {
  /** The longest that Available stayed true while no write got through. */
  longestLieMs = 0;
  readonly #cluster: Hosted;
  readonly #writer: Writer;
  readonly #stop = abortController();
  readonly #watching: Promise<void>;

  constructor(cluster: Hosted, connection: Connection) {
    this.#cluster = cluster;
    this.#writer = new Writer(connection, 'witness');
    this.#watching = this.#watch();
  }

  async untilItWrites(timeoutMs: number): Promise<void> {
    const before = this.#writer.acknowledged.length;
    await eventually(() => expect(this.#writer.acknowledged.length).toBeGreaterThan(before + 10), timeoutMs);
  }

  async stop(): Promise<void> {
    this.#stop.abort();
    await Promise.all([this.#writer.stop(), this.#watching]);
  }

  async testify(): Promise<string> {
    await this.stop();
    const { acknowledged, failures } = this.#writer;
    expect(await this.#writer.lost()).toEqual([]);
    expect(failures.filter((each) => each.includes('cannot be read back'))).toEqual([]);
    expect(this.longestLieMs).toBeLessThan(lastingMs);
    return `${acknowledged.length} writes were acknowledged and ${failures.length} failed; Available lagged by at most ${Math.round(this.longestLieMs / 1000)} s`;
  }

  async #watch(): Promise<void> {
    let [written, truthfulAt] = [0, performance.now()];
    for (const { signal } = this.#stop; !signal.aborted; await sleep(1000, signal)) {
      const claims = isTrue(await this.#cluster.object().catch(() => undefined), 'Available');
      if (!claims || this.#writer.acknowledged.length > written) truthfulAt = performance.now();
      written = this.#writer.acknowledged.length;
      this.longestLieMs = Math.max(this.longestLieMs, performance.now() - truthfulAt);
    }
  }
}
