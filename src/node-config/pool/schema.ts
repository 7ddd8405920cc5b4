import * as z from 'zod';

/** Text that passes a check of ours. */
export function checked(problemOf: (text: string) => string | undefined): z.ZodString {
  return z.string().superRefine((text, context) => {
    const message = problemOf(text);
    if (message) context.addIssue({ code: 'custom', message });
  });
}

/** Butane and Go's encoder write what is unset as null, or as an empty value. */
export function isUnset(value: unknown): boolean {
  if (typeof value === 'object' && value !== null) return Object.values(value).every(isUnset);
  return value === undefined || value === null || value === '' || value === false;
}

/** A field of the format that we cannot honour, and without which a node would not be what was asked for. */
export function unsupported(advice = ''): z.ZodOptional<z.ZodUnknown> {
  return z
    .unknown()
    .refine(isUnset, advice ? `is not supported. ${advice}` : 'is not supported')
    .optional();
}
