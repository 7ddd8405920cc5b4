import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { extraSandboxHome, Sandbox } from '../../support/sandbox.ts';
import { Figures, runs } from '../figures.ts';

const node = (...args) => promisify(execFile)(process.execPath, args);

test('hypershift --help', async () => {
  const figures = new Figures('help');
  for (const _ of runs(31)) {
    await figures.time('node -e 0', () => node('-e', '0'));
    const { stdout } = await figures.time('hypershift --help', () => node('bin/hypershift', '--help'));
    expect(stdout).toContain('Usage');
  }
  figures.report();
});

test('dev up with a warm cache', async () => {
  const figures = new Figures('dev-up');
  const sandbox = new Sandbox(extraSandboxHome('timed'));
  const down = () => sandbox.hypershift(['dev', 'down']);
  await sandbox.hypershift(['dev', 'up']).then(down);
  for (const _ of runs(3)) {
    expect(await figures.time('dev up', () => sandbox.hypershift(['dev', 'up']))).toContain('ready');
    await down();
  }
  figures.report();
});
