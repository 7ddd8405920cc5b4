import { once } from 'node:events';
import { Worker } from 'node:worker_threads';

const idleMs = 30_000;

/** Checks password hashes one at a time, off the thread that reviews tokens. The thread ends when it is idle. */
export class HashThread {
  readonly #script: URL;
  #worker: Worker | undefined;
  #idle: NodeJS.Timeout | undefined;
  #last: Promise<unknown> = Promise.resolve();

  constructor(script: URL) {
    this.#script = script;
  }

  matches(password: string, hash: string): Promise<boolean> {
    const result = this.#last.then(() => this.#check(password, hash));
    this.#last = result.catch(() => this.#stop());
    return result;
  }

  async #check(password: string, hash: string): Promise<boolean> {
    clearTimeout(this.#idle);
    this.#worker ??= new Worker(this.#script);
    this.#worker.postMessage([password, hash], []);
    const [answer] = await once(this.#worker, 'message');
    this.#idle = setTimeout(() => this.#stop(), idleMs);
    return answer === true;
  }

  #stop(): void {
    void this.#worker?.terminate();
    this.#worker = undefined;
  }
}
