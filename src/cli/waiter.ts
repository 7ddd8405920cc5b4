import { isApiError, messageOf } from '../kube/errors.ts';
import { abortable, abortController, withDeadline } from '../kube/waiting.ts';
import { Failure } from './exit-codes.ts';
import type { Duration } from './flags.ts';
import type { Management } from './management-cluster.ts';
import { createProgress, describeStep, type Step } from './progress.ts';
import { Watches } from './watches.ts';

interface Wait {
  /** Completes "timed out waiting for…". */
  goal: string;
  timeout: Duration;
  /** What to do if the wait ends early. */
  advice?: string;
  /** Starts watches, and returns a function that judges their objects. That may throw to give up. */
  watch: (watches: Watches) => () => Step[];
}

/** A watch that fails has no event to say so. */
const healthCheckMs = 1000;

/** Shows the steps as they change, and returns once all are done. */
export async function waitFor({ client, signal }: Management, wait: Wait): Promise<void> {
  const ended = abortController();
  const progress = createProgress(process.stdout);
  let steps: Step[] = [];
  let wake = (): void => {};
  const watches = new Watches(client, ended.signal, () => wake());
  const judge = wait.watch(watches);
  const healthCheck = setInterval(() => wake(), healthCheckMs);

  const follow = async (deadline: AbortSignal): Promise<void> => {
    for (;;) {
      steps = [...(watches.synced ? judge() : []), ...connectionSteps(watches.lastError)];
      progress.show(steps);
      if (watches.synced && steps.every(({ done }) => done)) return;
      await abortable(new Promise<void>((resolve) => (wake = resolve)), deadline).catch((cause: unknown) => {
        throw new Failure('timeout', unfinished(messageOf(cause), wait, steps), { cause });
      });
    }
  };

  try {
    await withDeadline(
      { ms: wait.timeout.ms, message: `timed out after ${wait.timeout.text}`, signal },
      follow,
    );
  } finally {
    clearInterval(healthCheck);
    ended.abort();
    progress.close();
  }
}

function connectionSteps(error: unknown): Step[] {
  if (error === undefined) return [];
  // Waiting does not cure this one.
  if (isApiError(error, 403)) throw error;
  return [{ name: 'management cluster', done: false, message: messageOf(error) }];
}

function unfinished(why: string, { goal, advice }: Wait, steps: Step[]): string {
  const blocking = steps.filter(({ done }) => !done).map(describeStep);
  if (steps.length === 0) blocking.push('the management cluster has not answered');
  const separator = blocking.length > 1 ? '\n  ' : ' ';
  const message = [`${why} waiting for ${goal}. Still blocking:`, ...blocking].join(separator);
  return advice ? `${message}\n${advice}` : message;
}
