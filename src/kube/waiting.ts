import { setMaxListeners } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';

interface Deadline {
  ms: number;
  message: string;
  signal?: AbortSignal | undefined;
}

export function untilAborted(signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => onAbort(signal, resolve));
}

/** Calls `action` when the signal aborts, or now if it has. Returns a function that stops listening. */
export function onAbort(signal: AbortSignal | undefined, action: () => void): () => void {
  const listener = (): void => action();
  if (signal?.aborted) action();
  else signal?.addEventListener('abort', listener, { once: true });
  return () => signal?.removeEventListener('abort', listener);
}

/** Ends early, and without an error, when the signal aborts. */
export async function sleep(ms: number, signal: AbortSignal | undefined): Promise<void> {
  await delay(ms, undefined, { signal }).catch(() => undefined);
}

/** Stops waiting for `work` when the signal aborts. The work itself goes on, for whoever else shares it. */
export function abortable<T>(work: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  return new Promise((resolve, reject) => {
    const stopListening = onAbort(signal, () => reject(signal?.reason));
    work.then(resolve, reject).finally(stopListening);
  });
}

/**
 * Runs `work` with a signal that follows `signal` and also aborts, with `message`, after `ms`.
 * Not AbortSignal.any: on Node 20 it leaks on a long-lived parent, and can lose a timeout to the collector.
 */
export async function withDeadline<T>(
  { ms, message, signal }: Deadline,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const deadline = abortController();
  const timer = setTimeout(() => deadline.abort(new Error(message)), ms);
  const stopListening = onAbort(signal, () => deadline.abort(signal?.reason));
  try {
    return await work(deadline.signal);
  } finally {
    clearTimeout(timer);
    stopListening();
  }
}

/** The usual deadline, for `withDeadline`. */
export function answerWithin(ms: number, signal?: AbortSignal): Deadline {
  return { ms, message: `no answer within ${ms / 1000} s`, signal };
}

/** A controller whose signal may have any number of listeners without Node warning of a leak. */
export function abortController(): AbortController {
  const controller = new AbortController();
  setMaxListeners(0, controller.signal);
  return controller;
}

/** Doubles with each failure up to `maxMs`. The jitter keeps clients that failed together from returning together. */
export function backoffMs(failures: number, firstMs: number, maxMs: number): number {
  return Math.min(firstMs * 2 ** (failures - 1), maxMs) * (0.75 + Math.random() / 4);
}
