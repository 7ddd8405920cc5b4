import { abortController } from '../kube/waiting.ts';
import { Failure } from './exit-codes.ts';

/** Aborts on the first SIGINT or SIGTERM. A second one ends the process at once, as it would by default. */
export function interruptSignal(): AbortSignal {
  const controller = abortController();
  const interrupt = (): void => {
    process.off('SIGINT', interrupt).off('SIGTERM', interrupt);
    controller.abort(new Failure('interrupted', 'interrupted'));
  };
  process.on('SIGINT', interrupt).on('SIGTERM', interrupt);
  return controller.signal;
}
