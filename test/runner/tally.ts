import { readFile, writeFile } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import type { Reporter, SerializedError, TestModule } from 'vitest/node';
import * as z from 'zod';

const tally = z.object({
  passed: z.number(),
  failed: z.array(z.object({ name: z.string(), error: z.string() })),
  skipped: z.array(z.object({ name: z.string(), reason: z.string().optional() })),
});
export type Tally = z.infer<typeof tally>;

const fileName = 'tally.json';
const maxErrorLength = 2000;

export function emptyTally(): Tally {
  return { passed: 0, failed: [], skipped: [] };
}

/** A run that was cut short has no tally. */
export async function readTally(folder: string): Promise<Tally> {
  const text = await readFile(join(folder, fileName), 'utf8').catch(() => undefined);
  return text ? tally.parse(JSON.parse(text)) : emptyTally();
}

/** A hook's error may hold the only clue in its diff, and a server's log ends with why it stopped. */
function describeErrors(errors: readonly { message?: string; diff?: unknown }[]): string {
  const parts = errors.flatMap(({ message, diff }) => [message, diff]);
  const text = stripVTControlCharacters(parts.filter((part) => typeof part === 'string').join('\n'));
  if (text.length <= maxErrorLength) return text;
  return `${text.slice(0, maxErrorLength / 4)}\n…\n${text.slice(-maxErrorLength * 0.75)}`;
}

/** Unlike vitest's JSON reporter, this keeps the reason that a test gave for skipping. */
export default class TallyReporter implements Reporter {
  async onTestRunEnd(modules: readonly TestModule[], unhandled: readonly SerializedError[]): Promise<void> {
    const result = emptyTally();
    for (const error of unhandled)
      result.failed.push({ name: 'outside any test', error: describeErrors([error]) });
    for (const module of modules) {
      const file = relative('.', module.moduleId);
      // A file that does not load, or a hook that throws, fails no test of its own.
      const broken = [module, ...module.children.allSuites()].filter((suite) => suite.errors().length > 0);
      for (const suite of broken) result.failed.push({ name: file, error: describeErrors(suite.errors()) });
      for (const test of module.children.allTests()) {
        const [name, outcome] = [`${file} > ${test.fullName}`, test.result()];
        if (outcome.state === 'passed') result.passed++;
        else if (outcome.state !== 'skipped')
          result.failed.push({ name, error: describeErrors(outcome.errors ?? []) });
        else {
          const reason = outcome.note ?? (broken.length > 0 ? 'a hook in its file failed' : undefined);
          result.skipped.push({ name, reason });
        }
      }
    }
    const folder = process.env.HYPERSHIFT_TEST_TMP;
    if (folder) await writeFile(join(folder, fileName), JSON.stringify(result));
  }
}
