import { existsSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { hostArchitecture } from '../host-architecture.ts';
import { installFromConda } from './conda.ts';
import type { DebianArchive } from './debian-archive.ts';
import { installFromDebian } from './debian.ts';
import { installFromDownload } from './download.ts';
import { findProgram } from './host-programs.ts';
import { recipeName } from './install-once.ts';
import type { Job, Tool } from './tool.ts';

export interface Source {
  origin: string;
  folder: string;
  usable: boolean;
  install(job: Job, archive: DebianArchive): Promise<void>;
}

function requireSupportedHost(): void {
  if (process.platform === 'linux' && ['x64', 'arm64'].includes(process.arch)) return;
  throw new Error(
    `the tools need Linux on amd64 or arm64, and this is ${process.platform} on ${process.arch}. Use a Linux virtual machine.`,
  );
}

/** The source that is installed already, or else all that this machine can use, best first. */
export function sourcesFor(tool: Tool, parent: string, env: NodeJS.ProcessEnv): Source[] {
  const { conda, debian } = tool;
  requireSupportedHost();
  const release = tool.download?.(hostArchitecture);
  const has = (program: string): boolean => findProgram(program, env) !== undefined;
  const folderFor = (pin: unknown): string =>
    join(parent, recipeName(tool.name, [hostArchitecture, tool.programs, pin]));

  const sources: Source[] = [];
  if (conda) {
    sources.push({
      origin: 'conda-forge',
      folder: folderFor(conda),
      usable: has('micromamba'),
      install: (job) => installFromConda(conda, job),
    });
  }
  if (debian) {
    sources.push({
      origin: `Debian ${debian.suite}`,
      folder: folderFor(debian),
      usable: has('apt-get') && has('dpkg-deb'),
      install: (job, archive) => installFromDebian(archive, debian, job),
    });
  }
  if (release) {
    sources.push({
      origin: new URL(release.url).host,
      folder: folderFor(release),
      usable: true,
      install: (job) => installFromDownload(release, job),
    });
  }
  const installed = sources.find(({ folder }) => existsSync(folder));
  return installed ? [installed] : sources.filter(({ usable }) => usable);
}

/** The machine's own copy of a program that has no other source here. */
export function findOnHost(tool: Tool, program: string, env: NodeJS.ProcessEnv): string | undefined {
  const path = findProgram(program, env, tool.host?.folders);
  return path && realpathSync(path);
}
