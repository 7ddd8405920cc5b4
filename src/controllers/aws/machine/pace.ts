import { contentHash } from '../../../kube/content-hash.ts';

const firstPauseMs = 1000;
const growth = 1.5;

/** When to ask AWS, which has no watch: at once when the facts change, and ever less often while they do not. */
export class Pace {
  readonly #turns = new Map<string, { facts: string; pauseMs: number; dueAt: number }>();

  /** Zero if the key's turn has come. */
  waitMs(key: string, facts: unknown, now: number = Date.now()): number {
    const last = this.#turns.get(key);
    return last?.facts === contentHash([facts]) ? Math.max(last.dueAt - now, 0) : 0;
  }

  /** Notes a turn that began with these facts, and returns the pause before the next. */
  rest(
    key: string,
    facts: unknown,
    { minMs = firstPauseMs, maxMs }: Limits,
    now: number = Date.now(),
  ): number {
    const [last, hash] = [this.#turns.get(key), contentHash([facts])];
    const grown = last?.facts === hash ? last.pauseMs * growth : 0;
    const pauseMs = Math.min(Math.max(grown, minMs), maxMs);
    this.#turns.set(key, { facts: hash, pauseMs, dueAt: now + pauseMs });
    return pauseMs;
  }

  has(key: string): boolean {
    return this.#turns.has(key);
  }

  forget(key: string): void {
    this.#turns.delete(key);
  }
}

interface Limits {
  minMs?: number;
  maxMs: number;
}
