// Fails when package-lock.json does not match package.json, or ties its packages to one registry's addresses.
import { spawnSync } from 'node:child_process';
import { isDeepStrictEqual } from 'node:util';
import lock from '../package-lock.json' with { type: 'json' };
import manifest from '../package.json' with { type: 'json' };

const fields = ['name', 'version', 'engines', 'devDependencies'] as const;
const problems = fields
  .filter((field) => !isDeepStrictEqual(manifest[field], lock.packages[''][field]))
  .map((field) => `its "${field}" differs from package.json's`);

const tree = spawnSync('npm', ['ls', '--all', '--package-lock-only'], { encoding: 'utf8' });
if (tree.status !== 0) problems.push(`npm finds it inconsistent:\n${tree.stderr}`);

const addressed = Object.values(lock.packages).filter((entry) => 'resolved' in entry);
if (addressed.length > 0) problems.push(`${addressed.length} of its packages have a download address`);

for (const problem of problems) console.error(`error: package-lock.json is stale: ${problem}`);
if (problems.length > 0) {
  console.error('Run: npm install');
  process.exitCode = 1;
}
