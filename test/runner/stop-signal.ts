/** Aborts when the user or the parent process wants the run to end. Further signals do not cut clean-up short. */
export function stopSignal(): AbortSignal {
  const controller = new AbortController();
  const stop = (): void => controller.abort(new Error('interrupted'));
  for (const event of ['SIGINT', 'SIGTERM', 'SIGHUP', 'disconnect']) process.on(event, stop);
  process.channel?.unref();
  // Nor does a reader of the output that went away.
  process.stdout.on('error', stop);
  process.stderr.on('error', stop);
  return controller.signal;
}
