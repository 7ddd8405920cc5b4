const rushMs = 1000;

/** The moment after a user's change, in which controllers that share a process keep their routine out of its way. */
export class Rush {
  #endsAt = -Infinity;

  get leftMs(): number {
    return Math.max(0, this.#endsAt - performance.now());
  }

  /** However often it is called, routine keeps half of the time. */
  begin(): void {
    const now = performance.now();
    if (now > this.#endsAt + rushMs) this.#endsAt = now + rushMs;
  }
}
