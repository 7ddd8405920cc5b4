import type { Client } from './client.ts';
import { messageOf } from './errors.ts';
import { keyOf } from './keys.ts';
import { LeaseLock } from './lease-lock.ts';
import type { Logger } from './log.ts';
import type { ObjectRef } from './resources.ts';
import { abortController, onAbort, sleep, withDeadline } from './waiting.ts';

interface ElectionOptions {
  client: Client;
  log: Logger;
  lease: ObjectRef;
  /** Unique among running processes, such as the pod's name. */
  identity: string;
  signal: AbortSignal;
  leaseSeconds?: number;
}

interface Election {
  lock: LeaseLock;
  log: Logger;
  identity: string;
  leaseMs: number;
}

// As shares of the lease. A leader gives up well before another candidate may take over.
const retryShare = 1 / 8;
const requestShare = 1 / 3;
const giveUpShare = 2 / 3;

/**
 * Waits for the lease, then runs `lead` while renewing it. Releases the lease once `lead` has ended.
 * If the lease is lost, aborts `lead`'s signal and rejects; the process should then exit.
 */
export async function runAsLeader(
  options: ElectionOptions,
  lead: (signal: AbortSignal) => Promise<void>,
): Promise<void> {
  const { identity, signal, leaseSeconds = 15 } = options;
  const log = options.log.child({ lease: keyOf(options.lease), identity });
  const lock = new LeaseLock({ ...options, leaseSeconds });
  const election = { lock, log, identity, leaseMs: leaseSeconds * 1000 };

  const acquiredAt = await acquire(election, signal);
  if (acquiredAt === undefined) return;
  log.info('leading');

  const leading = abortController();
  const ended = new AbortController();
  const stopListening = onAbort(signal, () => leading.abort(signal.reason));
  const work = (async () => lead(leading.signal))().finally(() => ended.abort());
  work.catch(() => undefined);

  // Renewal outlives `signal`, so that nobody takes over while `lead` is still winding down.
  const loss = await keepRenewing(election, acquiredAt, ended.signal);
  stopListening();
  if (loss) {
    const error = new Error(`lost the lease ${keyOf(options.lease)}: ${loss}`);
    leading.abort(error);
    await sleep(election.leaseMs * retryShare, ended.signal);
    throw error;
  }
  leading.abort();
  await inTime(election.leaseMs * requestShare, undefined, (bounded) => lock.release(bounded)).catch(
    (error: unknown) => log.warn(`the lease is left to expire: ${messageOf(error)}`),
  );
  await work.catch((error: unknown) => {
    if (!signal.aborted || error !== signal.reason) throw error;
  });
}

function inTime<T>(
  ms: number,
  signal: AbortSignal | undefined,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  return withDeadline({ ms, message: 'the API server did not answer in time', signal }, work);
}

/** Returns when the winning attempt began, or undefined if the signal aborted first. */
async function acquire({ lock, log, leaseMs }: Election, signal: AbortSignal): Promise<number | undefined> {
  let lastNews: string | undefined;
  while (!signal.aborted) {
    const started = performance.now();
    let news: string;
    try {
      if (await inTime(leaseMs * requestShare, signal, (bounded) => lock.claim(bounded))) return started;
      news = `held by ${lock.holder ?? 'another candidate'}`;
    } catch (error) {
      news = messageOf(error);
    }
    if (news !== lastNews && !signal.aborted) log.info(`waiting for the lease: ${news}`);
    lastNews = news;
    // However long the lease, one that is released should be taken up at once.
    await sleep(Math.min(leaseMs * retryShare, 2000) * (0.5 + Math.random() / 2), signal);
  }
  return undefined;
}

/** Returns why the lease was lost, or undefined once `ended` aborts. */
async function keepRenewing(
  election: Election,
  acquiredAt: number,
  ended: AbortSignal,
): Promise<string | undefined> {
  const { lock, log, identity, leaseMs } = election;
  let giveUpAt = acquiredAt + leaseMs * giveUpShare;
  let problem = 'this process was stalled';
  for (;;) {
    await sleep(Math.max(0, Math.min(leaseMs * retryShare, giveUpAt - performance.now())), ended);
    if (ended.aborted) return undefined;
    const started = performance.now();
    if (started >= giveUpAt) return `it was not renewed in time (${problem})`;
    try {
      // Not cut short by `ended`: a renewal still in flight would make the release conflict.
      const limitMs = Math.min(leaseMs * requestShare, giveUpAt - started);
      if (await inTime(limitMs, undefined, (bounded) => lock.claim(bounded)))
        giveUpAt = started + leaseMs * giveUpShare;
      else if (lock.holder && lock.holder !== identity) return `${lock.holder} holds it now`;
    } catch (error) {
      problem = messageOf(error);
      log.warn(`cannot renew the lease: ${problem}`);
    }
  }
}
