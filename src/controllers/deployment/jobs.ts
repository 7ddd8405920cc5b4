// Work that takes minutes runs beside the reconcilers, so that it holds up no other object.
import { messageOf } from '../../kube/errors.ts';
import type { Logger } from '../../kube/log.ts';
import { abortController, backoffMs, onAbort, sleep, withDeadline } from '../../kube/waiting.ts';

export type Work<T> = (signal: AbortSignal, progress: (line: string) => void) => Promise<T>;

export interface JobState<T> {
  /** The last thing that it said. */
  line?: string;
  /** Why the last attempt failed, until one gets further. */
  error?: unknown;
  done?: { value: T };
}

interface Job<T> {
  id: string;
  state: JobState<T>;
  stop: AbortController;
  ended: Promise<void>;
}

interface Options {
  log: Logger;
  signal: AbortSignal;
  onChange: (key: string) => void;
  /** How long a call that was cut off may still take effect. The next job waits for that, so that it sees the effect. */
  settleMs?: number;
  firstRetryMs?: number;
}

const attemptMinutes = 60;
const maxRetryMs = 120_000;

/** At most one job a key. A job is tried until it succeeds or is cancelled, and must be safe to run again. */
export class Jobs<T> {
  readonly #jobs = new Map<string, Job<T>>();
  readonly #options: Options;

  constructor(options: Options) {
    this.#options = options;
  }

  has(key: string): boolean {
    return this.#jobs.has(key);
  }

  /** Starts the job unless it has been started. `id` stands for all that it depends on. */
  run(key: string, id: string, work: Work<T>): JobState<T> {
    const earlier = this.#jobs.get(key);
    if (earlier?.id === id && !earlier.stop.signal.aborted) return earlier.state;
    earlier?.stop.abort();
    const [state, stop]: [JobState<T>, AbortController] = [{}, abortController()];
    const stopListening = onAbort(this.#options.signal, () => stop.abort());
    const ended = Promise.resolve(earlier?.ended)
      .then(() => this.#persist(key, state, work, stop.signal))
      .finally(stopListening);
    this.#jobs.set(key, { id, state, stop, ended });
    return state;
  }

  cancel(key: string): void {
    const job = this.#jobs.get(key);
    if (!job || job.stop.signal.aborted) return;
    job.stop.abort();
    void job.ended.then(() => {
      if (this.#jobs.get(key) !== job) return;
      this.#jobs.delete(key);
      this.#options.onChange(key);
    });
  }

  /** For after the signal has aborted. */
  async ended(): Promise<void> {
    await Promise.all([...this.#jobs.values()].map(({ ended }) => ended));
  }

  async #persist(key: string, state: JobState<T>, work: Work<T>, signal: AbortSignal): Promise<void> {
    const { log, onChange, settleMs = 5000, firstRetryMs = 1000 } = this.#options;
    const said = new Set<string>();
    const progress = (line: string): void => {
      if (said.has(line)) return;
      said.add(line);
      log.info({ key }, line);
      Object.assign(state, { line, error: undefined });
      onChange(key);
    };
    const deadline = {
      ms: attemptMinutes * 60_000,
      message: `not done after ${attemptMinutes} minutes`,
      signal,
    };
    for (let failures = 1; !signal.aborted; failures++) {
      try {
        state.done = { value: await withDeadline(deadline, (bounded) => work(bounded, progress)) };
        return onChange(key);
      } catch (error) {
        if (signal.aborted) return sleep(settleMs, this.#options.signal);
        log.error({ key, failures }, messageOf(error));
        state.error = error;
        onChange(key);
      }
      await sleep(backoffMs(failures, firstRetryMs, maxRetryMs), signal);
    }
  }
}
