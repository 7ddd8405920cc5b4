import { mkdirSync, mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { readIfPresent, writeFiles } from '../linux/files.ts';
import { systemPath } from '../linux/run.ts';
import { startServices } from './service-manager.ts';

const install = '[Install]\nWantedBy=multi-user.target\n';
let root: string;
let stop: AbortController;
let log: string[];

beforeEach(() => {
  root = mkdtempSync(join(tmpdir(), 'units-'));
  stop = new AbortController();
  log = [];
});

afterEach(() => {
  stop.abort();
  rmSync(root, { recursive: true, force: true, maxRetries: 3 });
});

/** A oneshot service that notes its name in the file `ran`. */
function noting(name: string, unit = '', service = ''): Record<string, string> {
  const start = `ExecStart=sh -c 'echo ${name} >> ran'`;
  return {
    [`${name}.service`]: `[Unit]\n${unit}\n[Service]\nType=oneshot\n${start}\n${service}\n${install}`,
  };
}

function ran(): string[] {
  return readIfPresent(join(root, 'ran'))?.trimEnd().split('\n') ?? [];
}

async function boot(presets: string, ...units: Record<string, string>[]): Promise<string[]> {
  for (const files of units) writeFiles(join(root, 'etc/systemd/system'), files);
  writeFiles(root, { 'etc/systemd/system-preset/20-ignition.preset': presets });
  await startServices({ root, path: systemPath, log: (line) => log.push(line), signal: stop.signal });
  return ran();
}

test('a service starts if a preset or a link enables it, or another wants it', async () => {
  const wants = join(root, 'etc/systemd/system/multi-user.target.wants');
  mkdirSync(wants, { recursive: true });
  symlinkSync('../linked.service', join(wants, 'linked.service'));
  symlinkSync('/dev/null', join(wants, '../preset-masked.service'));
  const started = await boot(
    'disable preset-off.service\nenable preset-*.service',
    noting('preset-on', 'Wants=wanted.service network-online.target absent.service'),
    ...['preset-off', 'linked', 'wanted', 'idle'].map((name) => noting(name)),
    { 'preset-uninstallable.service': "[Service]\nType=oneshot\nExecStart=sh -c 'echo no >> ran'" },
  );
  expect(started.toSorted()).toEqual(['linked', 'preset-on', 'wanted']);
});

test('After and Before give the order, and a cycle does not hang', async () => {
  const chain = [noting('a', 'After=b.service'), noting('b'), noting('c', 'Before=b.service')];
  const cycle = [noting('x', 'After=y.service a.service'), noting('y', 'After=x.service a.service')];
  expect(await boot('enable *', ...chain, ...cycle)).toEqual(['c', 'b', 'a', 'y', 'x']);
});

test('a failure stops what requires the service, but not what only wants it', async () => {
  const started = await boot(
    'enable *',
    noting('broken', '', 'ExecStartPre=/no/such/program'),
    noting('tolerant', 'Wants=broken.service\nAfter=broken.service', 'ExecStartPre=-false'),
    noting('strict', 'Requires=broken.service\nAfter=broken.service'),
    noting('orphan', 'Requires=absent.service'),
    noting('unreadable', '', 'RestartSec=soon'),
  );
  expect(started).toEqual(['tolerant']);
  expect(log).toContain('strict.service: not started, because it requires broken.service');
  expect(log).toContain('unreadable.service: cannot be read: "soon" is not a time span');
});

test('an unmet condition skips a service without failing what requires it', async () => {
  const started = await boot(
    'enable *',
    noting('skipped', 'ConditionPathExists=!/etc'),
    noting('needy', 'Requires=skipped.service\nAfter=skipped.service\nConditionPathExists=/etc'),
  );
  expect(started).toEqual(['needy']);
});

test('drop-ins apply in order, and an environment file wins over Environment', async () => {
  writeFiles(root, { 'etc/settings': '# comment\nB="from file"\n' });
  const started = await boot('enable *', noting('app', '', 'Environment=A=unit B=unit'), {
    'app.service.d/20-late.conf':
      '[Service]\nEnvironment=A=late\nEnvironmentFile=/etc/settings\nEnvironmentFile=-/no',
    'app.service.d/10-early.conf': `[Service]\nEnvironment=A=early\nExecStart=\nExecStart=sh -c 'echo $$A $$0 >> ran' \${B}`,
  });
  expect(started).toEqual(['late from file']);
});

test('what follows a long-running service waits for its ExecStartPost', async () => {
  const service = `ExecStart=sh -c 'echo server >> ran; exec sleep 30'\nExecStartPost=sh -c 'until [ -s ran ]; do :; done'`;
  const server = { 'server.service': `[Service]\n${service}\n${install}` };
  expect(await boot('enable *', noting('client', 'After=server.service'), server)).toEqual([
    'server',
    'client',
  ]);
});

test('Restart=on-failure tries until the service succeeds, and Restart=always goes on', async () => {
  await boot(
    'enable *',
    noting(
      'flaky',
      '',
      `ExecStart=sh -c '[ $$(grep -c flaky ran) = 3 ]'\nRestart=on-failure\nRestartSec=1ms`,
    ),
    {
      'steady.service': `[Service]\nExecStart=sh -c 'echo steady >> ran'\nRestart=always\nRestartSec=1ms\n${install}`,
    },
  );
  const count = (name: string): number => ran().filter((line) => line === name).length;
  await expect.poll(() => log, { timeout: 20_000 }).toContain('flaky.service: finished');
  await expect.poll(() => count('steady'), { timeout: 20_000 }).toBeGreaterThan(5);
  expect(count('flaky')).toBe(3);
});
