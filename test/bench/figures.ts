import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const folder = 'test-results/bench';

/** Prints the median and range of each series, and saves them as JSON. */
export function report(name: string, unit: string, series: Record<string, number[]>): void {
  const rows = Object.entries(series).map(([what, samples]) => {
    const sorted = samples.map((each) => Number(each.toFixed(1))).toSorted((a, b) => a - b);
    const median = sorted[Math.floor(sorted.length / 2)];
    return { what, unit, median, min: sorted[0], max: sorted.at(-1), runs: sorted.length };
  });
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, `${name}.json`), `${JSON.stringify(rows, undefined, 2)}\n`);
  console.table(rows);
}

export async function secondsOf(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}
