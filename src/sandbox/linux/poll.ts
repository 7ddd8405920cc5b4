import { sleep } from '../../kube/waiting.ts';

interface PollOptions {
  timeoutMs: number;
  intervalMs?: number;
  signal?: AbortSignal | undefined;
}

/** Waits until `obstacle` names nothing. A time-out says what it last named. */
export async function pollUntilClear(
  obstacle: () => string | undefined | Promise<string | undefined>,
  { timeoutMs, intervalMs = 200, signal }: PollOptions,
): Promise<void> {
  const deadline = performance.now() + timeoutMs;
  for (;;) {
    signal?.throwIfAborted();
    const blocking = await obstacle();
    if (blocking === undefined) return;
    if (performance.now() > deadline) throw new Error(`gave up after ${timeoutMs / 1000} s: ${blocking}`);
    await sleep(intervalMs, signal);
  }
}
