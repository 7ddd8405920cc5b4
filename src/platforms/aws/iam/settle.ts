import type { Aws } from '../aws.ts';
import { isAwsError } from '../errors.ts';
import { attempts } from '../infra/patience.ts';

// IAM usually agrees with itself within ten seconds.
const usualLimitMs = 60_000;

/** Repeats `step` while it fails with one of the codes by which AWS shows that a change has not spread yet. */
export async function settle<T>(
  aws: Aws,
  codes: string[],
  step: () => Promise<T>,
  limitMs: number = usualLimitMs,
): Promise<T> {
  let failure: unknown;
  for await (const _ of attempts(aws, limitMs)) {
    try {
      return await step();
    } catch (error) {
      if (!isAwsError(error, 'ConcurrentModification', ...codes)) throw error;
      failure = error;
    }
  }
  throw failure;
}
