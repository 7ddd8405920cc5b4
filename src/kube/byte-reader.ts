/** Reads a stream in pieces of chosen lengths. */
export class ByteReader {
  readonly #source: AsyncIterator<Buffer>;
  #held: Buffer = Buffer.alloc(0);

  constructor(source: AsyncIterable<Buffer>) {
    this.#source = source[Symbol.asyncIterator]();
  }

  /** Fewer bytes only at the end. */
  async read(length: number): Promise<Buffer> {
    const parts: Buffer[] = [];
    for (let missing = length; missing > 0 && (await this.hasMore());) {
      const part = this.#held.subarray(0, missing);
      this.#held = this.#held.subarray(part.length);
      parts.push(part);
      missing -= part.length;
    }
    return Buffer.concat(parts);
  }

  async hasMore(): Promise<boolean> {
    while (this.#held.length === 0) {
      const next = await this.#source.next();
      if (next.done) return false;
      this.#held = next.value;
    }
    return true;
  }

  /** What is left, in the pieces in which it comes. */
  async *rest(): AsyncGenerator<Buffer> {
    while (await this.hasMore()) {
      const part = this.#held;
      this.#held = Buffer.alloc(0);
      yield part;
    }
  }

  async close(): Promise<void> {
    await this.#source.return?.();
  }
}

/** Runs `work` with a reader, and then releases the source. */
export async function withReader<T>(
  source: AsyncIterable<Buffer>,
  work: (reader: ByteReader) => Promise<T>,
): Promise<T> {
  const reader = new ByteReader(source);
  try {
    return await work(reader);
  } finally {
    await reader.close();
  }
}
