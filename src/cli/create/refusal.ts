// The schemas and the API server speak of fields, but the user typed flags.
import type * as z from 'zod';
import { type Problem, problemsAt } from '../../api/syntax.ts';
import { isApiError, messageOf } from '../../kube/errors.ts';
import { releaseNameProblem } from '../../release/releases.ts';

/** The flag that sets each field, by the start of the field's path. */
export type FlagsByPath = Readonly<Record<string, string>>;

export function flagFor(path: string, flags: FlagsByPath): string | undefined {
  return Object.entries(flags).find(([start]) => path.startsWith(start))?.[1];
}

export function refuseProblems(problems: Problem[], flags: FlagsByPath): void {
  // One flag may set several fields.
  const lines = new Set(problems.map(({ path, message }) => `${flagFor(path, flags) ?? path}: ${message}`));
  if (lines.size > 0) throw new Error([...lines].join('\n'));
}

export function parseSpec<T>(schema: z.ZodType<T>, spec: unknown, flags: FlagsByPath): T {
  const issues = schema.safeParse(spec).error?.issues ?? [];
  refuseProblems(
    issues.map(({ path, message }) => ({ path: ['spec', ...path].join('.'), message })),
    flags,
  );
  return schema.parse(spec);
}

export function releaseProblems(image: string): Problem[] {
  return problemsAt('spec.release.image', releaseNameProblem(image));
}

/** Puts the flags in front of a refusal by the API server. */
export function blamingFlags(error: unknown, flags: FlagsByPath): unknown {
  if (!isApiError(error, 422)) return error;
  const blamed = Object.entries(flags).flatMap(([path, flag]) =>
    error.message.includes(path) ? [flag] : [],
  );
  return blamed.length > 0 ? new Error(`${blamed.join(', ')}: ${error.message}`, { cause: error }) : error;
}

/** For a failure to learn from the management cluster what `flag` could have said. */
export function suggestingFlag(error: unknown, flag: string): unknown {
  const message = messageOf(error);
  if (message.includes(flag)) return error;
  return new Error(`${message}\nWith ${flag}, --render needs no management cluster.`, { cause: error });
}
