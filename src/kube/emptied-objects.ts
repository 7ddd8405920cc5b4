import { isRecord } from './json.ts';

/**
 * Leaves out each object that is empty in `desired` and has fields in `live`. When a server-side apply takes the last
 * field from an object, Kubernetes turns the object into null, which a custom resource's schema then refuses.
 */
export function withoutEmptied<T extends object>(desired: T, live: unknown): T {
  if (!isRecord(live)) return desired;
  const entries = Object.entries(desired).flatMap(([key, value]: [string, unknown]) => {
    if (!isRecord(value)) return [[key, value]];
    const kept = withoutEmptied(value, live[key]);
    return isEmpty(kept) && !isEmpty(live[key]) ? [] : [[key, kept]];
  });
  return Object.fromEntries(entries) as T;
}

function isEmpty(value: unknown): boolean {
  return !isRecord(value) || Object.values(value).every((field) => field === undefined);
}
