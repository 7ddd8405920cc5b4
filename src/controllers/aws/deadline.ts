import { withDeadline } from '../../kube/waiting.ts';
import type { Context } from '../context.ts';

/** For all the calls of one reconciliation, which itself ends after 120 s. */
export const turnSeconds = 90;

/** Ends calls to AWS early enough for later steps to run, and for status to say what happened. */
export function within<C extends Context, T>(
  context: C,
  seconds: number,
  step: (bounded: C) => Promise<T>,
): Promise<T> {
  const deadline = {
    ms: seconds * 1000,
    message: `AWS did not answer within ${seconds} s`,
    signal: context.signal,
  };
  return withDeadline(deadline, (signal) => step({ ...context, signal }));
}
