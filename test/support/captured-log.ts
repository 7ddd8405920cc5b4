import pino from 'pino';
import type { Logger } from '../../src/kube/log.ts';

/** A logger that keeps its lines, at every level, for a test to read. */
export function capturedLog(): { log: Logger; text: () => string } {
  const lines: string[] = [];
  return { log: pino({ level: 'debug' }, { write: (line) => lines.push(line) }), text: () => lines.join('') };
}
