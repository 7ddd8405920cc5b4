import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Files } from '../../oci/layer.ts';
import { programFolder } from '../../release/own-image.ts';

/** Read into memory, because a build may replace the files between measuring the layer and sending it. */
export async function ownPrograms(distFolder: string): Promise<Files> {
  const folder = join(distFolder, 'image');
  const names = (await readdir(folder).catch(() => [])).filter((name) => name.endsWith('.mjs'));
  if (names.length === 0) throw new Error(`${folder} holds no programs. Run: make build`);
  const files: Files = {};
  for (const name of names) {
    files[`${programFolder}/${name}`] = { content: await readFile(join(folder, name)), mode: 0o644 };
  }
  return files;
}
