/** A queue of keys. A key is queued at most once, and is never handed out again before `done`. */
export class WorkQueue {
  // A Set keeps the order of insertion.
  readonly #queued = new Set<string>();
  readonly #running = new Set<string>();
  readonly #addedWhileRunning = new Set<string>();
  readonly #timers = new Map<string, NodeJS.Timeout>();
  readonly #idleWorkers: ((key: string | undefined) => void)[] = [];
  #closed = false;

  get sizes(): { waiting: number; running: number } {
    return { waiting: this.#queued.size, running: this.#running.size };
  }

  add(key: string): void {
    if (this.#closed) return;
    // The run that follows says anew when it wants another.
    this.#cancelTimer(key);
    if (this.#running.has(key)) {
      this.#addedWhileRunning.add(key);
      return;
    }
    const worker = this.#idleWorkers.shift();
    (worker ? this.#running : this.#queued).add(key);
    worker?.(key);
  }

  /** Does nothing if the key is already due to run. */
  addAfter(key: string, delayMs: number): void {
    if (this.#closed || this.#queued.has(key) || this.#addedWhileRunning.has(key)) return;
    this.#cancelTimer(key);
    // A longer delay would overflow the timer, which then fires at once.
    const timer = setTimeout(() => this.add(key), Math.max(0, Math.min(delayMs, 2 ** 31 - 1)));
    this.#timers.set(key, timer);
  }

  /** The next key, or undefined once the queue is closed. */
  async take(): Promise<string | undefined> {
    if (this.#closed) return undefined;
    const [key] = this.#queued;
    if (key === undefined) return new Promise((resolve) => this.#idleWorkers.push(resolve));
    this.#queued.delete(key);
    this.#running.add(key);
    return key;
  }

  done(key: string): void {
    this.#running.delete(key);
    if (this.#addedWhileRunning.delete(key)) this.add(key);
  }

  close(): void {
    this.#closed = true;
    for (const key of this.#timers.keys()) this.#cancelTimer(key);
    for (const worker of this.#idleWorkers.splice(0)) worker(undefined);
  }

  #cancelTimer(key: string): void {
    clearTimeout(this.#timers.get(key));
    this.#timers.delete(key);
  }
}
