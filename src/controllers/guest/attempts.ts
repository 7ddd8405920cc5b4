import { isApiError, messageOf } from '../../kube/errors.ts';
import type { Logger } from '../../kube/log.ts';
import { type KubeObject, secrets } from '../../kube/resources.ts';
import { briefly } from './conditions.ts';

/** Each of these may have waited for a time-out, and a silent server would make every other wait too. */
const maxUnanswered = 3;

/** Collects what goes wrong in a hosted cluster, so that one refused object does not keep the rest from being repaired. */
export class Attempts {
  /** In words fit for status. */
  readonly failures: string[] = [];
  readonly #log: Logger;
  readonly #signal: AbortSignal;
  readonly #unanswered = new Set<unknown>();

  constructor(log: Logger, signal: AbortSignal) {
    this.#log = log;
    this.#signal = signal;
  }

  /** Undefined if it failed, or was not tried. */
  async run<T>(what: string, { kind }: KubeObject, work: () => Promise<T>): Promise<T | undefined> {
    if (this.#unanswered.size >= maxUnanswered) return undefined;
    try {
      return await work();
    } catch (error) {
      this.#signal.throwIfAborted();
      if (!isApiError(error)) this.#unanswered.add(error);
      // The server may quote a value that it refuses.
      this.#log.warn(`cannot ${what}: ${kind === secrets.kind ? briefly(error) : messageOf(error)}`);
      this.fail(what, briefly(error));
      return undefined;
    }
  }

  fail(what: string, cause: string): void {
    this.failures.push(`cannot ${what}: ${cause}`);
  }
}
