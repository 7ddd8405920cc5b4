import { chownSync, mkdirSync, mkdtempSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { run } from '../src/sandbox/linux/run.ts';

test("after sudo, the checkout's owner gets the outputs back, and nothing that they link to", async ({
  skip,
}) => {
  skip(process.getuid?.() !== 0, 'only root can give a file away');
  const cwd = mkdtempSync(join(tmpdir(), 'checkout-'));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  chownSync(cwd, 12345, 12345);
  mkdirSync(join(cwd, 'dist'));
  const files = ['dist/built', 'other'].map((name) => join(cwd, name));
  for (const file of files) writeFileSync(file, '');
  symlinkSync('../other', join(cwd, 'dist/link'));
  const ownersAfter = async (SUDO_UID: string): Promise<number[]> => {
    await run(['sh', resolve('scripts/restore-owner.sh')], { cwd, env: { ...process.env, SUDO_UID } });
    return files.map((file) => statSync(file).uid);
  };

  expect(await ownersAfter('54321')).toEqual([0, 0]);
  expect(await ownersAfter('12345')).toEqual([12345, 0]);
});
