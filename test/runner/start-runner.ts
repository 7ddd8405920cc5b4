import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, readdir, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';

interface Run {
  runner: ChildProcess;
  /** Resolves once every process that shares the runner's output has gone. */
  ended: Promise<{ code: number | null; output: string }>;
  report(): Promise<string>;
  folders(): Promise<string[]>;
}

/** Starts test/run.ts on one of the fixtures, until the calling test ends. */
export async function startRunner(fixture: string, env: NodeJS.ProcessEnv = {}): Promise<Run> {
  const folder = await mkdtemp(join(tmpdir(), 'runner-'));
  const report = join(folder, 'report');
  const args = ['test/run.ts', 'unit', '--', '--config=test/runner/fixture/vitest.config.ts', fixture];
  const runner = spawn(process.execPath, ['--import', 'tsx', ...args], {
    env: {
      ...process.env,
      TMPDIR: folder,
      FIXTURE_REPORT: report,
      HYPERSHIFT_TEST_GRACE_SECONDS: '0.3',
      ...env,
    },
  });
  let output = '';
  for (const stream of [runner.stdout, runner.stderr]) stream.on('data', (chunk) => (output += chunk));
  const ended = once(runner, 'close').then(() => ({ code: runner.exitCode, output }));
  onTestFinished(async () => {
    runner.kill();
    await ended;
    await rm(folder, { recursive: true });
  });
  return {
    runner,
    ended,
    report: () => readFile(report, 'utf8'),
    folders: async () => (await readdir(folder)).filter((name) => name.startsWith('hypershift-test-')),
  };
}
