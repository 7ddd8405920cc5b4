import { messageOf } from './errors.ts';
import { enterFipsMode } from './fips.ts';
import { createLogger, type Logger } from './log.ts';
import { abortController } from './waiting.ts';

// Shorter than a pod's default of 30 seconds, so that a stuck shutdown is logged before SIGKILL.
const gracePeriodMs = 20_000;

/** Runs a long-lived program. SIGINT or SIGTERM aborts its signal; a second one ends it at once. */
export function runProgram(
  name: string,
  main: (context: { log: Logger; signal: AbortSignal }) => Promise<void>,
): void {
  const log = createLogger(name);
  const fipsProvider = enterFipsMode();
  if (fipsProvider !== undefined) log.info({ fipsProvider }, 'TLS is limited to approved algorithms');
  const stop = abortController();

  function fail(error: unknown): never {
    log.fatal({ err: error }, messageOf(error));
    process.exit(1);
  }

  function shutDown(received: NodeJS.Signals): void {
    if (stop.signal.aborted) fail(new Error(`${received} while shutting down`));
    log.info({ signal: received }, 'shutting down');
    setTimeout(() => fail(new Error(`shutdown took more than ${gracePeriodMs / 1000} s`)), gracePeriodMs);
    stop.abort();
  }

  process.on('SIGINT', shutDown).on('SIGTERM', shutDown).on('uncaughtException', fail);
  // Signal handlers do not hold a process open, so one that only waits would otherwise exit with 0.
  setInterval(() => undefined, 2 ** 30);
  main({ log, signal: stop.signal }).then(
    () => process.exit(0),
    (error: unknown) => (stop.signal.aborted && isAbort(error, stop.signal) ? process.exit(0) : fail(error)),
  );
}

function isAbort(error: unknown, signal: AbortSignal): boolean {
  return error === signal.reason || (error instanceof Error && error.cause === signal.reason);
}
