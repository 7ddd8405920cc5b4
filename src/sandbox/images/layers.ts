import { readFile, stat, writeFile } from 'node:fs/promises';
import { dirname, join, posix } from 'node:path';
import * as z from 'zod';
import type { Content } from '../../oci/image.ts';
import { buildLayer, type Entry, type Files } from '../../oci/layer.ts';
import { installOnce, recipeName } from '../tools/install-once.ts';
import type { Executable } from '../tools/toolbox.ts';
import { librariesOf } from './libraries.ts';

/** Raise this when the same files start to give different bytes. */
const layerFormat = 1;
const storedMeasure = z.object({ digest: z.string(), size: z.number() });

const textFile = (...lines: string[]): Entry => ({ content: `${lines.join('\n')}\n`, mode: 0o644 });

const skeleton: Files = {
  '/tmp': { folder: true, mode: 0o1777 },
  '/root': { folder: true, mode: 0o700 },
  '/run': { folder: true, mode: 0o755 },
  '/var/run': { linkTo: '/run' },
  '/etc/passwd': textFile(
    'root:x:0:0:root:/root:/bin/sh',
    'nonroot:x:65532:65532:nonroot:/tmp:/bin/false',
    'nobody:x:65534:65534:nobody:/:/bin/false',
  ),
  '/etc/group': textFile('root:x:0:', 'nonroot:x:65532:', 'nobody:x:65534:'),
  '/etc/nsswitch.conf': textFile('hosts: files dns'),
  // Without these names nft lists protocols by number, and kube-proxy does not recognise its own rules.
  '/etc/protocols': textFile('icmp 1', 'tcp 6', 'udp 17', 'ipv6-icmp 58', 'sctp 132'),
};

export interface Layers {
  /** Under every image: a few files in /etc, and the machine's C library and loader. */
  base: Content;
  /** Programs by their path in the image, with the libraries that the base lacks. */
  programs(programs: Record<string, Executable>, more?: Files): Promise<Content>;
}

export async function prepareLayers(cache: string, signal: AbortSignal): Promise<Layers> {
  const ofShell = await librariesOf({ file: '/bin/sh' }, signal);
  const libc = ofShell.get('libc.so.6');
  if (!libc) throw new Error('the sandbox needs a Linux with the GNU C library, such as Debian or Fedora');

  // An image has no ld.so.cache, and the C library's own folder is one that the loader searches without it.
  const placed = (libraries: [string, string][]): Files =>
    Object.fromEntries(
      libraries.map(([name, copyOf]) => [posix.resolve(dirname(libc), name), { copyOf, mode: 0o755 }]),
    );
  // conda-forge's Kubernetes programs need the loader although ldd calls them static.
  const inBase = new Map([...ofShell].filter(([name]) => name === 'libc.so.6' || name.startsWith('/')));

  return {
    base: await cachedLayer(cache, { ...skeleton, ...placed([...inBase]) }),
    async programs(programs, more) {
      const files: Files = { ...more };
      for (const [path, program] of Object.entries(programs)) {
        const libraries = [...(await librariesOf(program, signal))].filter(([name]) => !inBase.has(name));
        Object.assign(files, placed(libraries), { [path]: { copyOf: program.file, mode: 0o755 } });
      }
      return cachedLayer(cache, files);
    },
  };
}

/** Remembers each layer's digest, so that its files are read only when a registry lacks it. */
async function cachedLayer(cache: string, files: Files): Promise<Content> {
  const versions = await Promise.all(
    Object.values(files).map(async (entry) => {
      if (!('copyOf' in entry)) return undefined;
      const { size, mtimeMs, ino } = await stat(entry.copyOf);
      return [size, mtimeMs, ino];
    }),
  );
  const folder = join(cache, 'layers', recipeName('layer', [layerFormat, files, versions]));
  await installOnce(folder, async (staging) => {
    const { digest, size } = await buildLayer(files);
    await writeFile(join(staging, 'measure.json'), JSON.stringify({ digest, size }), { flush: true });
  });
  const stored: unknown = JSON.parse(await readFile(join(folder, 'measure.json'), 'utf8'));
  return buildLayer(files, storedMeasure.parse(stored));
}
