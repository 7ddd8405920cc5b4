// What `create infra aws` and `create iam aws` write, and `create cluster aws` reads.
import { access, constants } from 'node:fs/promises';
import { dirname } from 'node:path';
import type { z } from 'zod';
import { parseJson } from '../../kube/json.ts';
import { blameFlag } from '../blame-flag.ts';
import { readFlagFile } from '../create/flag-file.ts';
import { writeOutput } from '../output-file.ts';
import { printJson } from '../terminal.ts';

/** Checks first that the file can be written, since the result may take minutes or hold keys that are shown once. */
export async function outputJson(
  file: string | undefined,
  make: () => Promise<object>,
  isSensitive = false,
): Promise<void> {
  if (file === undefined) return printJson(await make());
  const isWritable = (path: string): Promise<void> => access(path, constants.W_OK);
  await blameFlag('--output-file', () => isWritable(file).catch(() => isWritable(dirname(file))));
  const text = `${JSON.stringify(await make(), undefined, 2)}\n`;
  return blameFlag('--output-file', () => writeOutput(file, text, isSensitive));
}

export async function readOutput<T>(kind: 'infra' | 'iam', file: string, schema: z.ZodType<T>): Promise<T> {
  const flag = `--${kind}-json`;
  const json = parseJson(await readFlagFile(flag, file));
  if (json === undefined) throw new Error(`${flag}: ${file} is not JSON`);
  const { data, error } = schema.safeParse(json);
  if (!error) return data;
  const fields = error.issues.map(({ path }) => path.join('.') || 'the object').join(', ');
  throw new Error(`${flag}: ${file} is not what "create ${kind} aws" prints. Missing or wrong: ${fields}`);
}
