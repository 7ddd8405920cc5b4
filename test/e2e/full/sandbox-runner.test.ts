import { expect, test } from 'vitest';
import { startRunner } from '../../runner/start-runner.ts';
import { eventually } from '../../support/eventually.ts';
import { footprintOf } from '../../support/sandbox-footprint.ts';
import { Sandbox } from '../../support/sandbox.ts';

test('the runner, interrupted while a sandbox is up, removes it', async () => {
  const run = await startRunner('sandbox.fixture');
  const home = await eventually(async () => {
    const report = await run.report();
    expect(report).not.toBe('');
    return report;
  }, 200_000);
  const footprint = footprintOf(new Sandbox(home));

  run.runner.kill('SIGINT');
  const { code, output } = await run.ended;
  expect(code).toBe(1);
  expect(output.match(/^(error:|Failed) .*/gm)).toEqual(['Failed the unit suite: interrupted']);
  footprint.expectGone();
  expect(await run.folders()).toEqual([]);
});
