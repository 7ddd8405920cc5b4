import { randomBytes } from 'node:crypto';
import type { Logger } from '../../kube/log.ts';
import { abortable, abortController, onAbort, sleep } from '../../kube/waiting.ts';
import { KmsError, problemOf, within, type CloudKey, type Deadline } from './cloud-key.ts';

export interface Timing {
  /** Between checks of a key that works. */
  healthyMs: number;
  /** Between checks of one that does not, and the least between any two. */
  failingMs: number;
  /** How long a cloud's replicas may disagree about the current version of a key. */
  settleMs: number;
}

const defaultTiming: Timing = { healthyMs: 30_000, failingMs: 3000, settleMs: 600_000 };
const checkLimitMs = 10_000;
// The size of the seed that the API server has wrapped.
const seedBytes = 32;
// The API server refuses a longer ciphertext or key ID.
const maxFieldBytes = 1024;

const unchecked = 'its first check has not finished';

/** A cloud's key, with what its latest check found. */
export class CheckedKey {
  readonly name: string;
  readonly #cloud: CloudKey;
  readonly #log: Logger;
  readonly #timing: Timing;
  #problem: string | undefined = unchecked;
  #keyID = '';
  #replaced: { keyID: string; until: number } | undefined;
  #firstCheck: Promise<unknown> = Promise.resolve();
  #doubt = abortController();

  constructor(name: string, cloud: CloudKey, log: Logger, timing: Timing = defaultTiming) {
    this.name = name;
    this.#cloud = cloud;
    this.#log = log.child({ key: name });
    this.#timing = timing;
  }

  /** Undefined while the key works. */
  get problem(): string | undefined {
    return this.#problem;
  }

  get isChecked(): boolean {
    return this.#problem !== unchecked;
  }

  /** Checks the key now, and from time to time until the signal aborts. */
  async watch(signal: AbortSignal): Promise<void> {
    const { healthyMs, failingMs } = this.#timing;
    onAbort(signal, () => this.#doubt.abort());
    while (!signal.aborted) {
      this.#doubt = abortController();
      const check = this.#check();
      if (!this.#keyID) this.#firstCheck = check;
      await sleep(Math.max(await check, failingMs), signal);
      if (!this.#problem) await sleep(healthyMs - failingMs, this.#doubt.signal);
    }
  }

  /**
   * Calls no cloud. It waits for a first check under way, since an API server that is told "not yet" asks again
   * only after 10 s. The key ID stays through an outage, which lets the API server go on writing with its seed.
   */
  async status({ signal }: Deadline): Promise<{ healthz: string; keyID: string }> {
    await abortable(this.#firstCheck, signal).catch(() => undefined);
    return { healthz: this.#problem ?? 'ok', keyID: this.#keyID };
  }

  encrypt(plaintext: Buffer, deadline: Deadline): Promise<{ ciphertext: Buffer; keyID: string }> {
    return this.#doubtOnFailure(this.#roundTrip(plaintext, deadline));
  }

  async decrypt(ciphertext: Buffer, deadline: Deadline): Promise<Buffer> {
    return (await this.#doubtOnFailure(this.#cloud.unwrap(ciphertext, deadline))).plaintext;
  }

  /** The value may be at fault and not the key, so a failure only brings the next check forward. */
  #doubtOnFailure<T>(call: Promise<T>): Promise<T> {
    call.catch(() => this.#doubt.abort());
    return call;
  }

  /** Returns how long the cloud has asked to be left alone. */
  async #check(): Promise<number> {
    try {
      await within(checkLimitMs, (deadline) => this.#roundTrip(randomBytes(seedBytes), deadline));
      return 0;
    } catch (error) {
      const problem = problemOf(error);
      if (problem !== this.#problem) this.#log.warn(`the key does not work: ${problem}`);
      this.#problem = problem;
      return (error instanceof KmsError && error.details.retryAfterMs) || 0;
    }
  }

  /** Nothing is stored under a seed that has not come back once. Only unwrapping tells AWS's key material. */
  async #roundTrip(plaintext: Buffer, deadline: Deadline): Promise<{ ciphertext: Buffer; keyID: string }> {
    const ciphertext = await this.#cloud.wrap(plaintext, deadline);
    const { keyID, plaintext: returned } = await this.#cloud.unwrap(ciphertext, deadline);
    if (!returned.equals(plaintext)) throw new KmsError('a value that it wrapped came back changed');
    if (Math.max(ciphertext.length, Buffer.byteLength(keyID)) > maxFieldBytes) {
      throw new KmsError(
        `its ciphertext or ID is longer than the ${maxFieldBytes} bytes that Kubernetes allows`,
      );
    }
    if (this.#problem) this.#log.info('the key works');
    this.#problem = undefined;
    this.#adopt(keyID);
    return { ciphertext, keyID };
  }

  #adopt(keyID: string): void {
    const isStraggler = keyID === this.#replaced?.keyID && Date.now() < this.#replaced.until;
    if (keyID === this.#keyID || isStraggler) return;
    if (this.#keyID) this.#log.info('the key has been rotated');
    this.#replaced = { keyID: this.#keyID, until: Date.now() + this.#timing.settleMs };
    this.#keyID = keyID;
  }
}
