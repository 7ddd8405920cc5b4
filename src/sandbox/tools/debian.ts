import { existsSync } from 'node:fs';
import { link, mkdir, readdir, realpath } from 'node:fs/promises';
import { basename, join } from 'node:path';
import type { DebianArchive } from './debian-archive.ts';
import type { DebianPin, Job } from './tool.ts';

export async function installFromDebian(archive: DebianArchive, pin: DebianPin, job: Job): Promise<void> {
  const root = join(job.scratch, 'root');
  const versions = await archive.unpack(pin.suite, [...pin.packages, ...(pin.libraries ?? [])], root);
  for (const name of pin.packages) {
    const found = versions.get(name) ?? 'nothing';
    if (upstreamVersion(found) !== pin.version) {
      throw new Error(`Debian ${pin.suite} has ${name} ${found}, but ${pin.version} is pinned`);
    }
  }
  for (const program of job.programs) {
    const file = pin.folders.map((folder) => join(root, folder, program)).find((path) => existsSync(path));
    if (!file) throw new Error(`${pin.packages.join(', ')} has no program ${program}`);
    await link(await realpath(file), join(job.folder, 'bin', program));
  }
  if (pin.libraries) await keepLibraries(root, join(job.folder, 'lib'));
}

/** `1:1.35.0-4+deb12u1` is 1.35.0, and `1.6.20~ds1-1` is 1.6.20. */
export function upstreamVersion(debianVersion: string): string {
  return debianVersion.replace(/^\d+:/, '').replace(/[-+~].*$/, '');
}

async function keepLibraries(root: string, folder: string): Promise<void> {
  await mkdir(folder);
  for (const path of await readdir(root, { recursive: true })) {
    if (!/^(usr\/)?lib\/[^/]+-linux-gnu\/lib[^/]+\.so\.[\d.]+$/.test(path)) continue;
    await link(await realpath(join(root, path)), join(folder, basename(path)));
  }
}
