// Bounded waiting for AWS, which is slow to finish some things and slow to show others.
import { backoffMs, sleep } from '../../kube/waiting.ts';
import type { Aws } from './aws.ts';
import { isAwsError, notFound } from './errors.ts';

/** How long a new resource may stay unknown to other calls. */
export const lagMs: number = 2 * 60_000;
/** How long a NAT gateway, an instance or a load balancer's interfaces may take to come or go. */
export const slowMs: number = 10 * 60_000;

/** Yields at once, and then after growing pauses until `limitMs` has passed. Throws if the signal aborts. */
export async function* attempts({ signal }: Aws, limitMs: number): AsyncGenerator<number> {
  const deadline = Date.now() + limitMs;
  for (let attempt = 1; ; attempt++) {
    signal.throwIfAborted();
    yield attempt;
    if (Date.now() >= deadline) return;
    await sleep(backoffMs(attempt, 100, 10_000), signal);
  }
}

/** The codes with which EC2 and Route 53 refuse an ID that is too new. */
export const tooNew: (string | RegExp)[] = [notFound, 'InvalidVPCId', 'IncorrectState'];

/** For a call that names a resource which may have been made a moment ago. */
export function onceVisible<T>(aws: Aws, call: () => Promise<T>, ...otherCodes: string[]): Promise<T> {
  return repeatWhile(aws, [...tooNew, ...otherCodes], call, lagMs);
}

// IAM usually agrees with itself within ten seconds.
const settleMs = 60_000;

/** Repeats `step` while it fails with one of the codes by which IAM or S3 shows that a change has not spread yet. */
export function settle<T>(
  aws: Aws,
  codes: string[],
  step: () => Promise<T>,
  limitMs: number = settleMs,
): Promise<T> {
  return repeatWhile(aws, ['ConcurrentModification', ...codes], step, limitMs);
}

async function repeatWhile<T>(
  aws: Aws,
  codes: (string | RegExp)[],
  call: () => Promise<T>,
  limitMs: number,
): Promise<T> {
  let failure: unknown;
  for await (const _ of attempts(aws, limitMs)) {
    try {
      return await call();
    } catch (error) {
      if (!isAwsError(error, ...codes)) throw error;
      failure = error;
    }
  }
  throw failure;
}
