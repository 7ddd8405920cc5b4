import type { Secret } from './resources.ts';

export function encodeData(values: Record<string, string>): Record<string, string> {
  return Object.fromEntries(
    Object.entries(values).map(([key, value]) => [key, Buffer.from(value).toString('base64')]),
  );
}

export function secretValue(secret: Secret | undefined, key: string): string | undefined {
  const value = secret?.data?.[key];
  return typeof value === 'string' ? Buffer.from(value, 'base64').toString() : undefined;
}

export function secretValues(secret: Secret | undefined): Record<string, string> {
  return Object.fromEntries(
    Object.keys(secret?.data ?? {}).map((key) => [key, secretValue(secret, key) ?? '']),
  );
}

/** The end of a sentence that starts with the name of a Secret or ConfigMap, if it lacks one of `keys`. */
export function keyProblem(data: Record<string, string>, keys: readonly string[]): string | undefined {
  const lacking = keys.find((key) => !Object.hasOwn(data, key));
  const present = Object.keys(data).map((key) => `"${key}"`);
  return lacking && `has no key "${lacking}" (it has ${present.join(', ') || 'none'}).`;
}
