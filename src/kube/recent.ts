/** A map that keeps only the entries that were used last. */
export class Recent<T> {
  readonly #entries = new Map<string, T>();
  readonly #capacity: number;

  constructor(capacity: number) {
    this.#capacity = capacity;
  }

  /** Makes the entry if it is absent. */
  get(key: string, make: () => T): T {
    const value = this.#entries.get(key) ?? make();
    // A Map lists its keys in the order in which they were added.
    this.#entries.delete(key);
    this.#entries.set(key, value);
    const [oldest = key] = this.#entries.keys();
    if (this.#entries.size > this.#capacity) this.#entries.delete(oldest);
    return value;
  }

  delete(key: string): void {
    this.#entries.delete(key);
  }
}
