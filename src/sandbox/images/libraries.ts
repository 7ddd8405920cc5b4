import { messageOf } from '../../kube/errors.ts';
import { outputOf } from '../tools/host-programs.ts';
import type { Executable } from '../tools/toolbox.ts';

/** What a program loads, as file by name. The loader's name is an absolute path; the others are bare. */
export async function librariesOf(
  { file, libraryFolder }: Executable,
  signal: AbortSignal,
): Promise<Map<string, string>> {
  const env = { PATH: '/usr/bin:/bin', LD_LIBRARY_PATH: libraryFolder };
  const listing = await outputOf('ldd', [file], { env, signal }).catch((error: unknown) => {
    if (messageOf(error).includes('not a dynamic executable')) return '';
    throw error;
  });

  const missing = [...listing.matchAll(/(\S+) => not found/g)].map(([, name]) => name);
  if (missing.length > 0) throw new Error(`${file} needs ${missing.join(', ')}. Install what provides it.`);
  const found = listing.matchAll(/^\s*(?:(\S+) => )?(\/.*) \(0x[\da-f]+\)$/gm);
  return new Map([...found].map(([, name, path = '']) => [name ?? path, path]));
}
