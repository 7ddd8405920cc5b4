import { Controller, type ControllerOptions, type Result } from '../kube/controller.ts';
import type { Context } from './context.ts';

interface Options extends Omit<ControllerOptions, 'log' | 'meter' | 'rush' | 'reconcile'> {
  /** `current` has the signal of this one reconciliation in place of the operator's. */
  reconcile: (key: string, current: Context) => Promise<Result>;
}

/** A controller that reports to the operator's log and meter. */
export function controllerOf(context: Context, { reconcile, ...options }: Options): Controller {
  return new Controller({
    ...options,
    log: context.log,
    meter: context.meter,
    rush: context.rush,
    reconcile: (key, signal) => reconcile(key, { ...context, signal }),
  });
}
