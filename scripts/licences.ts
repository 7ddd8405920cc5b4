import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';

/** The licence of each package that has a file among these, which their terms ask to go along with a bundle. */
export function licencesOf(inputs: Iterable<string>): string {
  const folders = new Set(
    [...inputs].flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []),
  );
  const notices = [...folders].toSorted().map((folder) => {
    const { name, version, license } = z
      .object({ name: z.string(), version: z.string(), license: z.string().optional() })
      .parse(JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8')));
    const texts = readdirSync(folder)
      .filter((file) => /^(licen[cs]e|notice)/i.test(file))
      .map((file) => readFileSync(join(folder, file), 'utf8'));
    return [`${name} ${version}${license ? ` (${license})` : ''}`, ...texts].join('\n\n').trim();
  });
  return `${notices.join(`\n\n${'-'.repeat(80)}\n\n`)}\n`;
}
