// Runs one script on the node itself, from a privileged pod, and ends as the script does.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { parseArgs } from 'node:util';

const usualPath = '/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin';

const { script } = parseArgs({ options: { script: { type: 'string' } } }).values;
if (!script) throw new Error('--script is required');

const ofInit = readFileSync('/proc/1/environ', 'utf8')
  .split('\0')
  .find((entry) => entry.startsWith('PATH='))
  ?.slice('PATH='.length);

const { status, error } = spawnSync(
  '/usr/bin/nsenter',
  ['--target=1', '--mount', '--ipc', '--uts', '--', '/bin/sh'],
  {
    input: readFileSync(script),
    stdio: ['pipe', 'inherit', 'inherit'],
    env: { PATH: ofInit ? `${ofInit}:${usualPath}` : usualPath },
  },
);
if (error) throw error;
process.exitCode = status ?? 1;
