import pino from 'pino';
import { isApiError, messageOf } from '../kube/errors.ts';
import { Informer } from '../kube/informer.ts';
import type { KubeObject, ObjectRef, Resource } from '../kube/resources.ts';
import { abortController, onAbort } from '../kube/waiting.ts';
import type { Duration } from './flags.ts';
import type { Management } from './management-cluster.ts';
import { createProgress, describeStep, type Step } from './progress.ts';

interface Watches {
  /** Returns a getter for the object's latest state. */
  one<T extends KubeObject>(resource: Resource<T>, ref: ObjectRef): () => T | undefined;
  all<T extends KubeObject>(resource: Resource<T>, namespace: string, labelSelector: string): () => T[];
}

interface Wait {
  /** Completes "timed out waiting for…". */
  goal: string;
  timeout: Duration;
  /** What to do if the wait ends early. */
  advice?: string;
  /** Starts watches, and returns a function that judges their objects. That may throw to give up. */
  watch: (watches: Watches) => () => Step[];
}

type Source = Pick<Informer<KubeObject>, 'synced' | 'lastError'>;

/** A watch that fails has no event to say so. */
const healthCheckMs = 1000;

/** Shows the steps as they change, and returns once all are done. */
export async function waitFor({ client, signal }: Management, wait: Wait): Promise<void> {
  const ended = abortController();
  const sources: Source[] = [];
  const progress = createProgress(process.stdout);
  const log = pino({ enabled: false });
  let steps: Step[] = [];

  await new Promise<void>((resolve, reject) => {
    const start = <T extends KubeObject>(resource: Resource<T>, filter: object): Informer<T> => {
      const informer = new Informer(client, resource, { log, signal: ended.signal, ...filter });
      sources.push(informer);
      informer.onChange(look);
      informer.onSync(look);
      return informer;
    };
    const judge = wait.watch({
      one(resource, ref) {
        const informer = start(resource, {
          namespace: ref.namespace,
          fieldSelector: `metadata.name=${ref.name}`,
        });
        return () => informer.get(ref);
      },
      all(resource, namespace, labelSelector) {
        const informer = start(resource, { namespace, labelSelector });
        return () => informer.list();
      },
    });

    function look(): void {
      if (ended.signal.aborted) return;
      try {
        steps = [...(sources.every(({ synced }) => synced) ? judge() : []), ...connectionSteps(sources)];
        progress.show(steps);
        if (sources.every(({ synced }) => synced) && steps.every(({ done }) => done)) resolve();
      } catch (error) {
        reject(error);
      }
    }
    const giveUp = (why: string): void => reject(new Error(unfinished(why, wait, steps)));

    const deadline = setTimeout(() => giveUp(`timed out after ${wait.timeout.text}`), wait.timeout.ms);
    const healthCheck = setInterval(look, healthCheckMs);
    const stopListening = onAbort(signal, () => giveUp('interrupted while'));
    onAbort(ended.signal, () => {
      clearTimeout(deadline);
      clearInterval(healthCheck);
      stopListening();
    });
  }).finally(() => {
    ended.abort();
    progress.close();
  });
}

function connectionSteps(sources: Source[]): Step[] {
  const error = sources.find(({ lastError }) => lastError !== undefined)?.lastError;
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
