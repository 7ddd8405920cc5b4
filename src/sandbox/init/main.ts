// The first program of a node or a machine. It does what an initramfs and systemd do on a real one.
import { writeFileSync } from 'node:fs';
import { messageOf } from '../../kube/errors.ts';
import { writeFiles } from '../linux/files.ts';
import { reportStart } from '../linux/isolate.ts';
import { pidFolder, type BootPlan } from './boot-plan.ts';
import { runIgnition } from './ignition.ts';
import { enterRoot } from './root-filesystem.ts';
import { startServices } from './service-manager.ts';
import { applySysctls } from './sysctl.ts';

function log(line: string): void {
  console.error(`${new Date().toISOString()} ${line}`);
}

// Written by the daemon of the same build. A schema would cost every instance the memory of its library.
const plan = JSON.parse(process.argv[2] ?? '') as BootPlan;

try {
  enterRoot(plan);
  writeFileSync('/proc/sys/kernel/hostname', plan.hostname);
  writeFiles(pidFolder, { init: `${process.pid}\n` });
  if (plan.ignition) runIgnition(plan.ignition);
  applySysctls(log);
} catch (error) {
  log(messageOf(error));
  reportStart(messageOf(error));
  process.exit(1);
}
reportStart();

// A machine stays on, whether or not anything runs on it, until it is switched off from outside.
setInterval(() => undefined, 3_600_000);
await startServices({
  root: '/',
  path: process.env['PATH'] ?? '',
  log,
  signal: new AbortController().signal,
});
