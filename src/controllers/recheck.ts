import type { Condition } from '../api/conditions.ts';

/** When to look again at what no watch tells of: soon after the condition changed, and less often the longer it lasts. */
export function recheckMs(condition: Condition | undefined, minMs: number, maxMs: number): number {
  const lastedMs = condition ? Date.now() - Date.parse(condition.lastTransitionTime) : 0;
  return Math.min(Math.max(lastedMs / 8, minMs), maxMs);
}
