/** How long `pausedUntil` still holds changes: 0 if it does not, and Infinity for "true". */
export function pausedForMs(
  { pausedUntil = '' }: { pausedUntil?: string },
  now: number = Date.now(),
): number {
  if (pausedUntil.toLowerCase() === 'true') return Infinity;
  const until = Date.parse(pausedUntil);
  return until > now ? until - now : 0;
}
