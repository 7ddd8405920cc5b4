// The JSON that one command writes and another reads.
import { access, constants, stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import type * as z from 'zod';
import { errorCode } from '../../kube/errors.ts';
import { nestingProblem, parseJson } from '../../kube/json.ts';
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
  await blameFlag('--output-file', () => requireWritable(file));
  const text = `${JSON.stringify(await make(), undefined, 2)}\n`;
  return blameFlag('--output-file', () => writeOutput(file, text, isSensitive));
}

async function requireWritable(file: string): Promise<void> {
  const existing = await stat(file).catch((error: unknown) => {
    if (errorCode(error) !== 'ENOENT') throw error;
  });
  if (existing?.isDirectory() || file.endsWith('/')) throw new Error(`${file} is a folder, not a file`);
  await access(existing ? file : dirname(file), constants.W_OK);
}

/** Reads what `command` printed. An error names fields, and never quotes a value. */
export async function readJson<T>(
  flag: string,
  file: string,
  schema: z.ZodType<T>,
  command: string,
): Promise<T> {
  const text = await readFlagFile(flag, file);
  const json = parseJson(text);
  if (json === undefined)
    throw new Error(
      `${flag}: ${file} ${nestingProblem(text) ?? 'is not JSON'}. It must be what "${command}" prints`,
    );
  const { data, error } = schema.safeParse(json);
  if (!error) return data;
  const fields = error.issues.map(({ path }) => path.join('.') || 'the object').join(', ');
  throw new Error(`${flag}: ${file} is not what "${command}" prints. Missing or wrong: ${fields}`);
}
