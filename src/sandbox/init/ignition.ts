import { spawnSync } from 'node:child_process';
import { rmSync, writeFileSync } from 'node:fs';
import { provisionedMarker, userDataFile } from './boot-plan.ts';

// Ignition retries a server that does not answer for as long as it is let. Stopping it gives the Machine a
// reason to show, and the next boot fresh user data.
const stageTimeoutMs = 20_000;

export function runIgnition(program: string): void {
  for (const stage of ['fetch', 'files']) {
    // Any platform but `file` would call a cloud's metadata address.
    const args = ['-platform', 'file', '-stage', stage, '-root', '/', '-log-to-stdout'];
    const { status, stdout, error } = spawnSync(program, args, {
      env: { PATH: process.env['PATH'], IGNITION_CONFIG_FILE: userDataFile },
      // On failure Ignition prints the whole config, with its secrets, to standard error.
      stdio: ['ignore', 'pipe', 'ignore'],
      encoding: 'utf8',
      timeout: stageTimeoutMs,
      killSignal: 'SIGKILL',
    });
    if (status === 0) continue;
    throw new Error(
      `Ignition's ${stage} stage failed: ${diagnosis(stdout ?? '') ?? error?.message ?? status}`,
    );
  }
  for (const path of [userDataFile, '/run/ignition.json']) rmSync(path, { force: true });
  writeFileSync(provisionedMarker, '');
}

/** The last complaint in Ignition's log, without the inline file contents that it may quote. */
export function diagnosis(log: string): string | undefined {
  return log
    .split('\n')
    .findLast((line) => /^CRITICAL|GET (error|result)/.test(line))
    ?.replace(/^\w+\s*: /, '')
    .replaceAll(/data:\S+/g, 'data:…');
}
