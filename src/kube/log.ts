import pino, { type Logger } from 'pino';

export type { Logger };

/** JSON lines on standard error. Log an error as `{ err }`. LOG_LEVEL sets the level. */
export function createLogger(name: string): Logger {
  const wanted = process.env['LOG_LEVEL']?.trim().toLowerCase() || 'info';
  const known = wanted === 'silent' || Object.hasOwn(pino.levels.values, wanted);
  const log = pino(
    {
      level: known ? wanted : 'info',
      base: { name },
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (level) => ({ level }) },
    },
    // Synchronous, so that the last lines before an exit are not lost.
    pino.destination({ fd: 2, sync: true }),
  );
  if (!known) log.warn(`LOG_LEVEL=${wanted} is not trace, debug, info, warn, error or silent; using info`);
  return log;
}
