// Images and releases of a test's own, in a sandbox's registry.
import { buildImage, type Image } from '../../src/oci/image.ts';
import type { Files } from '../../src/oci/layer.ts';
import { RegistryPusher } from '../../src/oci/push.ts';
import { hostArchitecture } from '../../src/sandbox/host-architecture.ts';
import { prepareLayers } from '../../src/sandbox/images/layers.ts';
import { registryURL } from '../../src/sandbox/running.ts';
import { cacheFolder } from '../../src/sandbox/tools/folders.ts';
import type { Executable } from '../../src/sandbox/tools/toolbox.ts';
import type { Sandbox } from './sandbox.ts';

function nameIn(sandbox: Sandbox, repository: string): string {
  return `${new URL(registryURL(sandbox.state)).host}/${repository}:1`;
}

/** Returns its name. */
export async function pushImage(sandbox: Sandbox, repository: string, image: Image): Promise<string> {
  await new RegistryPusher(registryURL(sandbox.state)).push(
    repository,
    '1',
    image,
    AbortSignal.timeout(120_000),
  );
  return nameIn(sandbox, repository);
}

/** An image of programs, by their paths in it. Returns its name. */
export async function pushPrograms(
  sandbox: Sandbox,
  repository: string,
  programs: Record<string, string | Executable>,
  more?: Files,
): Promise<string> {
  const layers = await prepareLayers(cacheFolder(), AbortSignal.timeout(120_000));
  const executables = Object.entries(programs).map(([path, file]) => [
    path,
    typeof file === 'string' ? { file } : file,
  ]);
  const parts = [layers.base, await layers.programs(Object.fromEntries(executables), more)];
  await pushImage(sandbox, repository, buildImage(hostArchitecture, parts, { Env: ['PATH=/usr/bin:/bin'] }));
  // Nodes look for any host's images there.
  return `images.invalid/${repository}:1`;
}

/** The default release with more components. Returns its name. */
export async function pushRelease(
  sandbox: Sandbox,
  repository: string,
  images: Record<string, string>,
): Promise<string> {
  const name = nameIn(sandbox, repository);
  const flags = Object.entries(images).map(([component, image]) => `--image=${component}=${image}`);
  await sandbox.hypershift(['release', 'build', `--to=${name}`, '--no-pin', ...flags]);
  return name;
}
