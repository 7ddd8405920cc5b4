// kubectl takes a tenth of a second of a core to start, so a benchmark waits with a client of its own.
import { setTimeout as sleep } from 'node:timers/promises';
import { isTrue } from '../../src/api/conditions.ts';
import type { Hosted } from '../support/hosted.ts';

/** Unlike `eventually` it keeps its pace, so that it adds the same to a long wait as to a short one. */
export async function until(
  check: () => unknown,
  { everyMs = 100, timeoutMs = 600_000 } = {},
): Promise<void> {
  const deadline = performance.now() + timeoutMs;
  for (let cause; ; await sleep(everyMs)) {
    try {
      if (await check()) return;
    } catch (error) {
      cause = error;
    }
    if (performance.now() > deadline) throw new Error(`waited in vain for ${String(check)}`, { cause });
  }
}

export function untilAvailable(cluster: Hosted): Promise<void> {
  return until(async () => isTrue(await cluster.object(), 'Available'));
}
