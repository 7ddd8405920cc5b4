// Cron expressions of five fields, in a time zone.
import { Cron } from 'croner';

export interface Schedule {
  /** The first time after `ms`, or Infinity. */
  after: (ms: number) => number;
  /** The last time up to and including `ms`, or -Infinity. */
  upTo: (ms: number) => number;
}

function zoneProblem(timeZone: string): string | undefined {
  try {
    Intl.DateTimeFormat('en', { timeZone });
    return undefined;
  } catch {
    return `${JSON.stringify(timeZone)} is not a time zone such as Europe/Berlin`;
  }
}

function cronOf(expression: string, timezone: string): Cron | undefined {
  // The library takes anything with a colon for one date, and "?" for the present minute.
  if (expression.length > 200 || expression.includes(':')) return undefined;
  try {
    const cron = new Cron(expression.trim().replaceAll('?', '*'), {
      timezone,
      mode: '5-part',
      sloppyRanges: true,
    });
    return cron.nextRun() ? cron : undefined;
  } catch {
    return undefined;
  }
}

/** The schedule, or why there is none. */
export function readSchedule(expression: string, timeZone: string | undefined): Schedule | string {
  const zone = timeZone || 'UTC';
  const problem = zoneProblem(zone);
  if (problem) return problem;
  const cron = cronOf(expression, zone);
  if (!cron)
    return `${JSON.stringify(expression.slice(0, 200))} is not a cron expression of five fields that ever comes due, such as "0 20 * * 1-5"`;
  return {
    after: (ms) => cron.nextRun(new Date(ms))?.getTime() ?? Infinity,
    upTo: (ms) =>
      cron.previousRuns(1, new Date(Math.floor(ms / 1000) * 1000 + 1000))[0]?.getTime() ?? -Infinity,
  };
}
