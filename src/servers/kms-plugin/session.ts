import { abortable } from '../../kube/waiting.ts';
import { within, type Deadline } from './cloud-key.ts';

export interface Grant<T> {
  value: T;
  lifetimeMs: number;
}

// Less than a check's deadline, so that the check reports why logging in failed.
const logInLimitMs = 9000;
const renewAfterShare = 0.75;

/** A credential that expires. Callers share one login, and never wait for a renewal while the old one lasts. */
export class Session<T> {
  readonly #logIn: (deadline: Deadline) => Promise<Grant<T>>;
  readonly #isRefusal: (error: unknown) => boolean;
  #held: { value: T; renewAt: number; expiresAt: number } | undefined;
  #renewal: Promise<T> | undefined;

  constructor(logIn: (deadline: Deadline) => Promise<Grant<T>>, isRefusal: (error: unknown) => boolean) {
    this.#logIn = logIn;
    this.#isRefusal = isRefusal;
  }

  /** If the credential is refused before its time, tries once more with a new one. */
  async use<R>(deadline: Deadline, work: (credential: T) => Promise<R>): Promise<R> {
    const credential = await this.#current(deadline);
    try {
      return await work(credential);
    } catch (error) {
      if (!this.#isRefusal(error)) throw error;
      if (this.#held?.value === credential) this.#held = undefined;
      return work(await this.#current(deadline));
    }
  }

  async #current({ signal }: Deadline): Promise<T> {
    const held = this.#held;
    if (!held || Date.now() >= held.expiresAt) return abortable(this.#renew(), signal);
    // A renewal that keeps failing is reported when the credential runs out.
    if (Date.now() >= held.renewAt) this.#renew().catch(() => undefined);
    return held.value;
  }

  #renew(): Promise<T> {
    this.#renewal ??= within(logInLimitMs, async (deadline) => {
      const asked = Date.now();
      const { value, lifetimeMs } = await this.#logIn(deadline);
      this.#held = { value, renewAt: asked + lifetimeMs * renewAfterShare, expiresAt: asked + lifetimeMs };
      return value;
    }).finally(() => (this.#renewal = undefined));
    return this.#renewal;
  }
}
