import { abortable } from '../../kube/waiting.ts';
import type { Context, Runnable } from '../context.ts';

/** Loads the AWS controllers, and the SDK with them, when the first cluster on AWS appears. */
export function awsOnDemand(context: Context): Runnable {
  return {
    async run(signal) {
      let stopWatching: (() => void) | undefined;
      const isNeeded = new Promise<void>((resolve) => {
        stopWatching = context.caches.clusters.onChange(({ spec }) => {
          if (spec.platform.aws) resolve();
        });
      });
      await abortable(isNeeded, signal).catch(() => undefined);
      stopWatching?.();
      if (signal.aborted) return;
      const { awsControllers } = await import('./controllers.ts');
      await Promise.all(awsControllers(context).map((each) => each.run(signal)));
    },
  };
}
