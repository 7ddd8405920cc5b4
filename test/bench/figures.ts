import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const folder = 'test-results/bench';

/** The samples of one benchmark, in series that each have a name and a unit. */
export class Figures {
  readonly #name: string;
  readonly #series = new Map<string, { unit: string; samples: number[] }>();

  constructor(name: string) {
    this.#name = name;
  }

  add(what: string, unit: string, sample: number): void {
    const { samples = [] } = this.#series.get(what) ?? {};
    this.#series.set(what, { unit, samples: [...samples, sample] });
  }

  /** Adds how long `work` takes. */
  async time<T>(what: string, work: () => Promise<T>): Promise<T> {
    const start = performance.now();
    const result = await work();
    this.add(what, 's', (performance.now() - start) / 1000);
    return result;
  }

  /** Prints each series' median and range, and saves them as JSON and as a table. */
  report(): void {
    const rows = [...this.#series].map(([what, { unit, samples }]) => {
      const sorted = samples.toSorted((a, b) => a - b);
      const [median, min, max] = [percentile(sorted, 50), sorted[0], sorted.at(-1)].map((each) =>
        Number(each.toPrecision(3)),
      );
      return { what, unit, median, min, max, runs: sorted.length };
    });
    const table = [
      '| What | Unit | Median | Range | Runs |',
      '| --- | --- | --- | --- | --- |',
      ...rows.map(
        ({ what, unit, median, min, max, runs }) =>
          `| ${what} | ${unit} | ${median} | ${min}–${max} | ${runs} |`,
      ),
    ].join('\n');
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, `${this.#name}.json`), `${JSON.stringify(rows, undefined, 2)}\n`);
    writeFileSync(join(folder, `${this.#name}.md`), `${table}\n`);
    console.log(table);
  }
}

export function percentile(samples: number[], percent: number): number {
  return samples.toSorted((a, b) => a - b)[Math.floor((samples.length * percent) / 100)];
}

/** Counts off a benchmark's runs. HYPERSHIFT_BENCH_RUNS sets another number for all. */
export function runs(usual: number): number[] {
  return [...Array(Number(process.env.HYPERSHIFT_BENCH_RUNS) || usual).keys()];
}
