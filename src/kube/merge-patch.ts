import { contentHash } from './content-hash.ts';
import { isRecord } from './json.ts';

/** The JSON merge patch that turns `before` into `after`. Undefined if they are alike. */
export function mergePatch(before: object, after: object): Record<string, unknown> | undefined {
  const [old, wanted] = [
    new Map<string, unknown>(Object.entries(before)),
    new Map<string, unknown>(Object.entries(after)),
  ];
  const changes = [...new Set([...old.keys(), ...wanted.keys()])].flatMap((key) => {
    const [from, to] = [old.get(key), wanted.get(key)];
    if (contentHash([from]) === contentHash([to])) return [];
    const change = isRecord(from) && isRecord(to) ? mergePatch(from, to) : (to ?? null);
    return change === undefined ? [] : [[key, change] as const];
  });
  return changes.length > 0 ? Object.fromEntries(changes) : undefined;
}
