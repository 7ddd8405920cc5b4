// ip, nft and nsenter, which the programs on worker nodes call. They come from Debian with their own loader and
// libraries, so they run on any base, and leave its C library and its OpenSSL alone.
import { readdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { Files } from '../../src/oci/layer.ts';
import { programFolder } from '../../src/release/own-image.ts';
import { iproute2, nftables } from '../../src/sandbox/tools/catalog.ts';
import { DebianArchive } from '../../src/sandbox/tools/debian-archive.ts';
import { cacheFolder } from '../../src/sandbox/tools/folders.ts';
import { installOnce, recipeName, withScratchFolder } from '../../src/sandbox/tools/install-once.ts';

const folder = `${programFolder}/tools`;
export const wrapperFolder = `${programFolder}/bin`;

const programs = { ip: 'bin/ip', nft: 'usr/sbin/nft', nsenter: 'usr/bin/nsenter' };
const packages = [
  ...new Set(
    [iproute2, nftables].flatMap(({ debian }) => [...(debian?.packages ?? []), ...(debian?.libraries ?? [])]),
  ),
  'util-linux',
  'libc6',
  'netbase',
];

/** `node` is the path of Node.js in the base, which may have no shell to run a wrapper. */
export async function hostTools(architecture: string, node: string, signal: AbortSignal): Promise<Files> {
  const root = await fetchHostTools(architecture, signal);
  const files: Files = { '/etc/protocols': { copyOf: join(root, 'etc/protocols'), mode: 0o644 } };
  for (const path of await readdir(root, { recursive: true })) {
    const [, library] = /^(?:usr\/)?lib\/[^/]+-linux-gnu\/((?:lib|ld-)[^/]+\.so\.\d+)$/.exec(path) ?? [];
    if (library)
      files[`${folder}/${library.startsWith('ld-') ? 'ld.so' : library}`] = {
        copyOf: join(root, path),
        mode: 0o755,
      };
    const [, documented] = /^usr\/share\/doc\/([^/]+)\/copyright$/.exec(path) ?? [];
    if (documented) files[`${folder}/copyright/${documented}`] = { copyOf: join(root, path), mode: 0o644 };
  }
  for (const [name, path] of Object.entries(programs)) {
    files[`${folder}/${name}`] = { copyOf: join(root, path), mode: 0o755 };
    files[name === 'nsenter' ? `/${path}` : `${wrapperFolder}/${name}`] = {
      content: wrapper(node, name),
      mode: 0o755,
    };
  }
  return files;
}

function wrapper(node: string, name: string): string {
  return `#!${node}
const args = ['--library-path', '${folder}', '${folder}/${name}', ...process.argv.slice(2)];
const { status, error } = require('node:child_process').spawnSync('${folder}/ld.so', args, { stdio: 'inherit' });
if (error) throw error;
process.exitCode = status ?? 1;
`;
}

/** Kept for a day, so that an image gets Debian's latest fixes. */
export async function fetchHostTools(architecture: string, signal: AbortSignal): Promise<string> {
  const parent = join(cacheFolder(), 'image-tools');
  const root = join(parent, recipeName(architecture, packages));
  const madeAt = (await stat(root).catch(() => undefined))?.ctimeMs ?? Date.now();
  if (Date.now() - madeAt > 86_400_000) await rm(root, { recursive: true });
  await installOnce(root, (staging) =>
    withScratchFolder(parent, async (scratch) => {
      await new DebianArchive(scratch, { env: process.env, signal, architecture }).unpack(
        'bookworm',
        packages,
        staging,
      );
    }),
  );
  return root;
}
