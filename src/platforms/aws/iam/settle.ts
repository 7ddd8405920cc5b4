import { backoffMs, sleep } from '../../../kube/waiting.ts';
import type { Aws } from '../aws.ts';
import { isAwsError } from '../errors.ts';

// IAM usually agrees with itself within ten seconds.
const usualPatienceMs = 60_000;

/** Repeats `step` while it fails with one of the codes by which AWS shows that a change has not spread yet. */
export async function settle<T>(
  aws: Aws,
  codes: string[],
  step: () => Promise<T>,
  patienceMs: number = usualPatienceMs,
): Promise<T> {
  const deadline = Date.now() + patienceMs;
  for (let failures = 1; ; failures++) {
    try {
      return await step();
    } catch (error) {
      if (!isAwsError(error, 'ConcurrentModification', ...codes) || Date.now() > deadline) throw error;
    }
    await sleep(backoffMs(failures, 200, 5000), aws.signal);
    aws.signal.throwIfAborted();
  }
}
