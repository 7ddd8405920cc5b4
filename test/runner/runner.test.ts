import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, readdir, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { eventually } from '../support/eventually.ts';
import { livingProcesses } from './offspring.ts';

interface Run {
  runner: ChildProcess;
  /** Resolves once every process that shares the runner's output has gone. */
  ended: Promise<{ code: number | null; output: string }>;
  report(): Promise<string>;
  folders(): Promise<string[]>;
}

async function startRunner(fixture: string, env: NodeJS.ProcessEnv = {}): Promise<Run> {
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

function living(pids: string): number[] {
  return livingProcesses().flatMap(({ pid }) => (pids.split(',').includes(String(pid)) ? [pid] : []));
}

it('says why tests were skipped, ends with the counts, and fails if a test did', async () => {
  const run = await startRunner('mixed');
  const { code, output } = await run.ended;
  expect(output).toContain('mixed.fixture.ts > skips: the moon is full');
  expect(output).toMatch(/\n1 passed, 1 failed, 1 skipped\n$/);
  expect(code).toBe(1);
  if (!output.includes('cannot make a network namespace')) expect(await run.report()).toBe('lo');
  expect(await run.folders()).toEqual([]);
});

it.each(['SIGINT', 'SIGTERM', 'SIGKILL'] as const)(
  'leaves no folder and no process after %s, even one that ignores SIGTERM',
  async (signal) => {
    const run = await startRunner('hangs');
    await eventually(async () => expect(living(await run.report())).toHaveLength(6));
    expect(await run.folders()).toHaveLength(1);

    run.runner.kill(signal);
    const { code, output } = await run.ended;
    expect(code).not.toBe(0);
    expect(output).toContain('the unit suite: interrupted');
    expect(living(await run.report())).toEqual([]);
    expect(await run.folders()).toEqual([]);
  },
);

it('ends a suite at its time limit in the same way', async () => {
  const run = await startRunner('hangs', { HYPERSHIFT_TEST_LIMIT_SECONDS: '4' });
  const { code, output } = await run.ended;
  expect(code).toBe(1);
  expect(output).toMatch(/the unit suite: timed out after 4 s\n0 passed, 1 failed, 0 skipped\n$/);
  // On a slow machine the limit may come before the fixture has started anything.
  expect(living(await run.report().catch(() => ''))).toEqual([]);
  expect(await run.folders()).toEqual([]);
});
