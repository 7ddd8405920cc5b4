// npm runs this to pack the CLI, or to install it from git. It does not always install the build's packages first.
import { execSync } from 'node:child_process';
import { existsSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import { basename, join } from 'node:path';

const stdio = ['ignore', 2, 2];
if (!existsSync('node_modules/tsx'))
  execSync('npm ci --include=dev --ignore-scripts --global=false --prefix=.', { stdio });
execSync('node --import tsx scripts/build.ts', { stdio });

// `npm install --global GIT_URL` links its temporary clone into place, unpacks through the link, and deletes the clone.
const { npm_config_global_prefix: prefix = '', npm_package_name: name = '' } = process.env;
const installed = join(prefix, 'lib/node_modules', name);
const clone = realpathSync('.');
if (basename(clone).startsWith('git-clone') && existsSync(installed) && realpathSync(installed) === clone) {
  unlinkSync(installed);
  mkdirSync(installed);
}
