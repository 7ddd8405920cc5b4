import { no, yes, type Verdict } from './conditions.ts';
import { problemsAt, type Problem } from './syntax.ts';

interface Pausable {
  pausedUntil?: string;
}

/** How long `pausedUntil` still holds changes: 0 if it does not, and Infinity for "true". */
export function pausedForMs({ pausedUntil = '' }: Pausable, now: number = Date.now()): number {
  if (pausedUntil.toLowerCase() === 'true') return Infinity;
  const until = Date.parse(pausedUntil);
  return until > now ? until - now : 0;
}

/** The condition `ReconciliationActive`. */
export function pauseVerdict(spec: Pausable): Verdict {
  const ms = pausedForMs(spec);
  if (ms === 0) return yes('ReconciliationActive');
  const until = ms === Infinity ? 'spec.pausedUntil is removed' : spec.pausedUntil;
  return no('ReconciliationActive', 'ReconciliationPaused', `Nothing is changed until ${until}`);
}

/** The schema checks only the form of a time. */
export function pauseProblems({ pausedUntil = '' }: Pausable): Problem[] {
  const isImpossible = /^\d/.test(pausedUntil) && Number.isNaN(Date.parse(pausedUntil));
  return problemsAt('spec.pausedUntil', isImpossible && `${pausedUntil} is not a time that exists`);
}

/** When to look again, so that a pause ends on time. Timers cannot be set far ahead. */
export function untilPauseEnds(spec: Pausable, atMostMs: number): number {
  return Math.min(pausedForMs(spec) || atMostMs, atMostMs);
}
