import { setImmediate as nextTurn } from 'node:timers/promises';
import { isApiError, messageOf } from './errors.ts';
import type { Logger } from './log.ts';
import type { Rush } from './rush.ts';
import { backoffMs, onAbort, sleep, withDeadline } from './waiting.ts';
import { WorkQueue } from './work-queue.ts';

export type Result = { requeueAfterMs?: number | undefined } | undefined;

export interface Backlog {
  waiting: number;
  running: number;
  /** Keys whose last reconciliation failed. */
  failing: number;
}

export interface ControllerMeter {
  started(controller: string, backlog: () => Backlog): void;
  reconciled(controller: string, result: 'success' | 'error', seconds: number): void;
}

export interface ControllerOptions {
  name: string;
  log: Logger;
  meter?: ControllerMeter | undefined;
  rush?: Pick<Rush, 'leftMs'>;
  workers?: number;
  /** After this long, a reconciliation's signal aborts. */
  timeoutMs?: number;
  /** The least pause between two runs of one key, for keys whose events someone untrusted can cause. */
  restMs?: number;
  reconcile: (key: string, signal: AbortSignal) => Promise<Result>;
}

// Under a load that never lets up, keys that give way still get through at this pace.
const patienceMs = { routine: 250, new: 2000 };
const glanceMs = 25;
// With more, each takes so long that every step of it is reported apart.
const maxStarting = 3;
const gathering = { factor: 20, maxMs: 2000 };

/** Reconciles keys on several workers. A key never runs twice at once, and one that fails backs off. */
export class Controller {
  readonly #options: ControllerOptions;
  readonly #log: Logger;
  readonly #queue = new WorkQueue();
  /** Keys that probably need nothing. A change must not wait behind a whole fleet of them. */
  readonly #routine = new WorkQueue();
  readonly #new = new WorkQueue();
  /** New keys that have been admitted, until their run ends. */
  readonly #starting = new Set<string>();
  readonly #gathering = new Map<string, NodeJS.Timeout>();
  /** A moving average, which rises with the load on this process and on the API server. */
  #usualMs = 0;
  #isRunning = false;
  readonly #failures = new Map<string, number>();

  constructor(options: ControllerOptions) {
    this.#options = options;
    this.#log = options.log.child({ controller: options.name });
  }

  /** Before `run`, this is the caches telling of all that exists, which is routine unless `isChanged`. */
  enqueue(key: string, isChanged = false): void {
    (this.#isRunning || isChanged ? this.#queue : this.#routine).add(key);
  }

  /** For one of many keys that an event may concern. It gives way to the others. */
  enqueueRoutine(key: string): void {
    this.#routine.add(key);
  }

  /** For a key that will take several runs to settle. Of many, the first then finish before the last begin. */
  enqueueNew(key: string): void {
    this.#new.add(key);
  }

  /** For an event that tends to come in bursts. The slower reconciliations are, the longer it waits for the rest. */
  enqueueSoon(key: string): void {
    if (!this.#isRunning) return this.enqueue(key);
    if (this.#gathering.has(key)) return;
    const waitMs = Math.min(this.#usualMs * gathering.factor, gathering.maxMs);
    this.#gathering.set(key, setTimeout(() => this.#queue.add(key), waitMs).unref());
  }

  /** Resolves once the signal has aborted and every worker has stopped. */
  async run(signal: AbortSignal): Promise<void> {
    const { name, meter } = this.#options;
    const queues = [this.#queue, this.#routine, this.#new];
    this.#isRunning = true;
    meter?.started(name, () => {
      const waiting = queues.reduce((total, { sizes }) => total + sizes.waiting, 0);
      return { waiting, running: this.#queue.sizes.running, failing: this.#failures.size };
    });
    onAbort(signal, () => queues.forEach((queue) => queue.close()));
    const workers = Array.from({ length: this.#options.workers ?? 4 }, () => this.#work(signal));
    await Promise.all([...workers, this.#admitRoutine(signal), this.#admitNew(signal)]);
  }

  async #admitRoutine(signal: AbortSignal): Promise<void> {
    for (let key; (key = await this.#routine.take()) !== undefined;) {
      const rushMs = this.#options.rush?.leftMs;
      if (rushMs) await sleep(rushMs, signal);
      await waitWhile(() => this.#queue.sizes.waiting > 0, patienceMs.routine, signal);
      await this.#admit(key, this.#routine);
    }
  }

  async #admitNew(signal: AbortSignal): Promise<void> {
    const isBusy = (): boolean => this.#queue.sizes.waiting > 0 || this.#starting.size >= maxStarting;
    for (let key; (key = await this.#new.take()) !== undefined;) {
      await waitWhile(isBusy, patienceMs.new, signal);
      this.#starting.add(key);
      await this.#admit(key, this.#new);
    }
  }

  /** One in each turn of the event loop, so that the turns stay short for all else. */
  #admit(key: string, from: WorkQueue): Promise<void> {
    from.done(key);
    this.#queue.add(key);
    return nextTurn();
  }

  async #work(signal: AbortSignal): Promise<void> {
    for (let key; (key = await this.#queue.take()) !== undefined;) {
      clearTimeout(this.#gathering.get(key));
      this.#gathering.delete(key);
      const started = performance.now();
      const againInMs = await this.#reconcile(key, signal);
      const tookMs = performance.now() - started;
      this.#usualMs += (tookMs - this.#usualMs) / 16;
      const result = this.#failures.has(key) ? 'error' : 'success';
      this.#options.meter?.reconciled(this.#options.name, result, tookMs / 1000);
      if (againInMs !== undefined) this.#queue.addAfter(key, againInMs);
      this.#starting.delete(key);
      this.#release(key);
      // Reconcilers that only read caches would otherwise starve sockets and timers.
      await nextTurn();
    }
  }

  #release(key: string): void {
    const { restMs } = this.#options;
    if (restMs) setTimeout(() => this.#queue.done(key), restMs).unref();
    else this.#queue.done(key);
  }

  async #reconcile(key: string, signal: AbortSignal): Promise<number | undefined> {
    const { reconcile, timeoutMs = 120_000 } = this.#options;
    const deadline = { ms: timeoutMs, message: `reconciling took more than ${timeoutMs / 1000} s`, signal };
    try {
      const result = await withDeadline(deadline, (bounded) => reconcile(key, bounded));
      this.#failures.delete(key);
      return result?.requeueAfterMs;
    } catch (error) {
      if (signal.aborted) return undefined;
      const failures = (this.#failures.get(key) ?? 0) + 1;
      this.#failures.set(key, failures);
      const retryInMs = Math.round(backoffMs(failures, 50, 30_000));
      // A conflict is routine when a cache lags, and worth a look only if it persists.
      const level = isApiError(error, 409) && failures < 5 ? 'debug' : 'error';
      this.#log[level]({ key, failures, retryInMs, err: error }, messageOf(error));
      return retryInMs;
    }
  }
}

async function waitWhile(holds: () => boolean, maxMs: number, signal: AbortSignal): Promise<void> {
  const until = performance.now() + maxMs;
  while (holds() && performance.now() < until && !signal.aborted) await sleep(glanceMs, signal);
}
