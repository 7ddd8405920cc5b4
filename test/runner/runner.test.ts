import { spawnSync } from 'node:child_process';
import { expect, it } from 'vitest';
import { eventually } from '../support/eventually.ts';
import { livingProcesses } from './offspring.ts';
import { startRunner } from './start-runner.ts';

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

it("ends with a hook's error, after the tests that it kept from running", async () => {
  const { code, output } = await (await startRunner('broken-hook')).ended;
  expect(output.slice(output.lastIndexOf('never runs: a hook in its file failed'))).toMatch(
    /\nFailed \S+broken-hook.fixture.ts: expected .*\+ +"stderr": "the port is taken".*\n0 passed, 1 failed, 1 skipped\n$/s,
  );
  expect(code).toBe(1);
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

it('ends a suite at its time limit in the same way', { timeout: 90_000 }, async () => {
  // On a busy machine a short limit comes before the fixture has started anything, which proves nothing.
  let pids = '';
  for (const limit of ['4', '12', '36']) {
    const run = await startRunner('hangs', { HYPERSHIFT_TEST_LIMIT_SECONDS: limit });
    const { code, output } = await run.ended;
    expect(code).toBe(1);
    expect(output).toContain(`the unit suite: timed out after ${limit} s\n0 passed, 1 failed, 0 skipped\n`);
    expect(await run.folders()).toEqual([]);
    pids = await run.report().catch(() => '');
    if (pids) break;
  }
  expect(pids.split(',')).toHaveLength(6);
  expect(living(pids)).toEqual([]);
});

it('fails when it had to skip every suite that was asked for', ({ skip }) => {
  const asUser = process.getuid?.() === 0 ? ['unshare', '--map-user=12345', '--map-group=12345'] : [];
  skip(spawnSync('env', [...asUser, 'true']).status !== 0, 'root cannot become another user here');
  const command = [...asUser, process.execPath, '--import', 'tsx', 'test/run.ts', 'e2e'];
  expect(spawnSync('env', command, { encoding: 'utf8', timeout: 25_000 })).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('Skipped the whole e2e suite: a sandbox needs root'),
    stderr: expect.stringContaining('no test was run'),
  });
});
