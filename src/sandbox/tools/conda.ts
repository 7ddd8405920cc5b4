import { existsSync } from 'node:fs';
import { link, realpath } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { outputOf } from './host-programs.ts';
import type { CondaPin, Job } from './tool.ts';

export async function installFromConda(pin: CondaPin, job: Job): Promise<void> {
  const prefix = join(job.scratch, 'prefix');
  await createEnvironment(
    prefix,
    pin.packages.map((name) => `${name}==${pin.version}`),
    job,
  );
  for (const program of job.programs) {
    await link(await realpath(join(prefix, 'bin', program)), join(job.folder, 'bin', program));
  }
}

export async function createEnvironment(
  prefix: string,
  specs: string[],
  job: Pick<Job, 'env' | 'scratch' | 'signal'>,
): Promise<void> {
  // micromamba records every environment under HOME. The user's own settings still apply: they may name a mirror.
  const home = job.env.HOME ?? homedir();
  const env = {
    CONDARC: ifPresent(join(home, '.condarc')),
    MAMBARC: ifPresent(join(home, '.mambarc')),
    ...job.env,
    HOME: job.scratch,
    MAMBA_ROOT_PREFIX: join(job.scratch, 'root'),
    CONDA_PKGS_DIRS: join(job.scratch, 'packages'),
    XDG_CACHE_HOME: join(job.scratch, 'cache'),
  };
  await outputOf(
    'micromamba',
    ['create', '--yes', '--prefix', prefix, '--override-channels', '-c', 'conda-forge', ...specs],
    { env, signal: job.signal },
  );
}

function ifPresent(path: string): string | undefined {
  return existsSync(path) ? path : undefined;
}
