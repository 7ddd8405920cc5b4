import { createHash } from 'node:crypto';
import { isRecord } from './json.ts';

/** A short hash of JSON data that does not depend on the order of keys. */
export function contentHash(value: unknown, length = 16): string {
  return createHash('sha256').update(JSON.stringify(value, withSortedKeys)).digest('hex').slice(0, length);
}

function withSortedKeys(_key: string, value: unknown): unknown {
  if (!isRecord(value)) return value;
  const keys = Object.keys(value);
  // The API server sends most keys in order.
  if (keys.every((key, index) => index === 0 || (keys[index - 1] ?? '') < key)) return value;
  return Object.fromEntries(keys.toSorted().map((key) => [key, value[key]]));
}
