// Two limits on guessing passwords: one per name, which all replicas share, and one on each replica's pace.
// None goes by the client's address: behind a router or a node port, all clients seem to have the same.
import * as z from 'zod';
import type { Client } from '../../kube/client.ts';
import { Refusal } from './http.ts';
import { digest, Records } from './records.ts';

const freeFailures = 5;
const firstWaitMs = 10_000;
const longestWaitMs = 5 * 60_000;
const forgetAfterMs = 15 * 60_000;

const lanes = 4;
const maxWaiting = 32;
// This also bounds the records that anonymous clients can cause.
const laneHeldAfterFailureMs = 1000;

const record = z.object({ count: z.number(), last: z.number() });
type Failures = z.output<typeof record>;

/** Counts one more attempt, or refuses it. */
export function counted(before: Failures | undefined, now: number): Failures {
  const { count, last } = before && now - before.last < forgetAfterMs ? before : { count: 0, last: 0 };
  const waitMs = Math.min(firstWaitMs * 2 ** (count - freeFailures), longestWaitMs);
  const seconds = Math.ceil((last + waitMs - now) / 1000);
  if (count < freeFailures || seconds <= 0) return { count: count + 1, last: now };
  throw new Refusal(429, `Too many failed logins. Try again in ${seconds} s.`, {
    'retry-after': String(seconds),
  });
}

export class Throttle {
  readonly #failures: Records<Failures>;
  readonly #waiting: (() => void)[] = [];
  #running = 0;

  constructor(client: Client) {
    this.#failures = new Records(client, {
      name: 'failures',
      schema: record,
      expiry: ({ last }) => last + forgetAfterMs,
    });
  }

  /** `check` gives undefined for a wrong password. Without `account`, only the pace is limited. */
  async attempt<T>(account: string | undefined, check: () => Promise<T | undefined>): Promise<T | undefined> {
    await this.#enter();
    let heldMs = 0;
    try {
      // Counted beforehand, so that guesses made at once gain nothing.
      if (account) await this.#failures.change(account, (before) => counted(before, Date.now()));
      heldMs = laneHeldAfterFailureMs;
      const result = await check();
      if (result === undefined) return undefined;
      heldMs = 0;
      if (account) await this.#failures.delete(digest(account));
      return result;
    } finally {
      setTimeout(() => this.#leave(), heldMs);
    }
  }

  async #enter(): Promise<void> {
    if (this.#running < lanes) this.#running++;
    else if (this.#waiting.length < maxWaiting) await new Promise<void>((go) => this.#waiting.push(go));
    else throw new Refusal(429, 'Too many logins at once. Try again shortly.', { 'retry-after': '5' });
  }

  #leave(): void {
    const next = this.#waiting.shift();
    if (next) next();
    else this.#running--;
  }
}
