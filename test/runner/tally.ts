import { readFile, writeFile } from 'node:fs/promises';
import { join, relative } from 'node:path';
import type { Reporter, TestModule } from 'vitest/node';
import * as z from 'zod';

const tally = z.object({
  passed: z.number(),
  failed: z.number(),
  skipped: z.array(z.object({ name: z.string(), reason: z.string().optional() })),
});
export type Tally = z.infer<typeof tally>;

const fileName = 'tally.json';

/** A run that was cut short has no tally. */
export async function readTally(folder: string): Promise<Tally> {
  const text = await readFile(join(folder, fileName), 'utf8').catch(() => undefined);
  return text ? tally.parse(JSON.parse(text)) : { passed: 0, failed: 0, skipped: [] };
}

/** Unlike vitest's JSON reporter, this keeps the reason that a test gave for skipping. */
export default class TallyReporter implements Reporter {
  async onTestRunEnd(modules: readonly TestModule[], unhandledErrors: readonly unknown[]): Promise<void> {
    const result: Tally = { passed: 0, failed: unhandledErrors.length, skipped: [] };
    for (const module of modules) {
      // A file that does not load, or a hook that throws, fails no test of its own.
      const suites = [module, ...module.children.allSuites()];
      const broken = suites.filter((suite) => suite.errors().length > 0).length;
      result.failed += broken;
      for (const test of module.children.allTests()) {
        const outcome = test.result();
        if (outcome.state === 'passed') result.passed++;
        else if (outcome.state !== 'skipped') result.failed++;
        else {
          const reason = outcome.note ?? (broken > 0 ? 'a hook in its file failed' : undefined);
          result.skipped.push({ name: `${relative('.', module.moduleId)} > ${test.fullName}`, reason });
        }
      }
    }
    const folder = process.env.HYPERSHIFT_TEST_TMP;
    if (folder) await writeFile(join(folder, fileName), JSON.stringify(result));
  }
}
