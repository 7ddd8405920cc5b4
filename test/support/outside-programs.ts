// Other people's programs that the suites test against. Each has a conda-forge environment in the cache.
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createEnvironment } from '../../src/sandbox/tools/conda.ts';
import { cacheFolder } from '../../src/sandbox/tools/folders.ts';
import { findProgram } from '../../src/sandbox/tools/host-programs.ts';

const packages = {
  cosign: ['cosign==3.0.4'],
  // Later builds lack gpgme, and cannot sign.
  skopeo: ['skopeo==1.15.2'],
  moto_server: ['moto==5.1.22', 'flask', 'flask-cors'],
};

/** These come from the system: Debian's packages chromium and gnupg. */
type FromSystem = 'chromium' | 'gpg';

export type OutsideProgram = keyof typeof packages | FromSystem;

const prefixOf = (specs: string[]): string => join(cacheFolder(), 'outside', specs[0].replace('==', '-'));

export function outsideProgram(name: OutsideProgram): string {
  const specs = packages[name];
  const path = specs ? join(prefixOf(specs), 'bin', name) : findProgram(name, process.env);
  if (!path) throw new Error(`the full suites need ${name} on the PATH. Run: apt-get install chromium gnupg`);
  return path;
}

export async function fetchOutsidePrograms(names: OutsideProgram[], signal: AbortSignal): Promise<void> {
  for (const name of names) {
    const specs = packages[name];
    if (!specs) {
      outsideProgram(name);
      continue;
    }
    const prefix = prefixOf(specs);
    const mark = join(prefix, '.complete');
    if (existsSync(mark)) continue;
    console.log(`Fetching ${specs[0]}`);
    const scratch = await mkdtemp(join(tmpdir(), 'conda-'));
    await rm(prefix, { recursive: true, force: true });
    await mkdir(join(prefix, '..'), { recursive: true });
    await createEnvironment(prefix, specs, { env: process.env, scratch, signal }).finally(() =>
      rm(scratch, { recursive: true, force: true }),
    );
    await writeFile(mark, '');
  }
}
