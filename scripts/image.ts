// `make image`: builds the operator's image with no container engine. docs/install.md lists the variables.
import { createWriteStream } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { blameFlag } from '../src/cli/blame-flag.ts';
import { accessFrom } from '../src/cli/release/access.ts';
import { note, print, printError } from '../src/cli/terminal.ts';
import { messageOf } from '../src/kube/errors.ts';
import { RegistryPusher } from '../src/oci/push.ts';
import { formatReference, parseReference } from '../src/oci/reference.ts';
import { programFolder } from '../src/release/own-image.ts';
import { architectures } from '../src/release/releases.ts';
import { ownPrograms } from '../src/sandbox/images/own-programs.ts';
import { archiveOf, listOf, onBase, type PlatformImage } from './image/assemble.ts';
import { pullBases } from './image/base.ts';
import { hostTools } from './image/host-tools.ts';

const defaultBase = 'docker.io/library/node:22-bookworm-slim';

async function makeImage({
  IMAGE,
  ARCHIVE,
  BASE,
  ARCH,
  PULL_SECRET,
  CA_FILE,
  INSECURE,
}: NodeJS.ProcessEnv): Promise<void> {
  if (!IMAGE)
    throw new Error(
      'name the image: make image IMAGE=REGISTRY/hypershift:TAG pushes it, and with ARCHIVE=FILE writes it there instead',
    );
  const name = await blameFlag('IMAGE', () => parseReference(IMAGE));
  if (!name.tag || name.digest) throw new Error('IMAGE: give a tag, since the digest follows from the build');
  const wanted = ARCH ? [...new Set(ARCH.trim().split(/[\s,]+/))] : [...architectures];
  const unknown = wanted.find((each) => !architectures.some((known) => known === each));
  if (unknown !== undefined) throw new Error(`ARCH: "${unknown}" is not ${architectures.join(' or ')}`);

  const { registries, signal } = await accessFrom({
    pullSecret: PULL_SECRET || undefined,
    caFile: CA_FILE || undefined,
    insecure: INSECURE === 'true',
  });
  const base = BASE || defaultBase;
  const programs = {
    ...(await ownPrograms('dist')),
    [`${programFolder}/THIRD-PARTY-LICENSES`]: { copyOf: 'dist/THIRD-PARTY-LICENSES', mode: 0o644 },
  };
  const images: PlatformImage[] = [];
  for (const each of await blameFlag(`BASE=${base}`, () => pullBases(registries, base, wanted, signal))) {
    note(`Building for linux/${each.config.architecture}`);
    images.push(await onBase(each, [await hostTools(each.config.architecture, each.node, signal), programs]));
  }
  const image = listOf(images);
  await (ARCHIVE
    ? blameFlag('ARCHIVE', () => save(archiveOf(image, name), ARCHIVE))
    : new RegistryPusher(name.registry, registries).push(name.repository, name.tag, image, signal));
  print(
    `${ARCHIVE ? `Wrote ${ARCHIVE}, with` : 'Pushed'} ${formatReference({ ...name, digest: image.manifest.digest })}`,
  );
}

async function save(chunks: AsyncIterable<Uint8Array>, file: string): Promise<void> {
  const partial = `${file}.partial`;
  try {
    await pipeline(chunks, createWriteStream(partial));
    await rename(partial, file);
  } finally {
    await rm(partial, { force: true });
  }
}

await makeImage(process.env).catch((error: unknown) => {
  printError(messageOf(error));
  process.exitCode = 1;
});
