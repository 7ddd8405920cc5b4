import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { errorCode, messageOf } from '../../kube/errors.ts';
import { ArchiveFiles } from '../../oci/archive-files.ts';
import { archivedImages, type ArchivedImage } from '../../oci/archive.ts';
import { RegistryPusher } from '../../oci/push.ts';
import { formatReference, parseReference, type Reference } from '../../oci/reference.ts';
import { hostArchitecture } from '../host-architecture.ts';
import { servedImageNames } from './stand-ins.ts';

interface Options {
  file: string;
  /** Replaces the names in the archive. */
  name?: string;
  registry: string;
  signal?: AbortSignal;
}

/** Pushes a `docker save` or OCI archive, gzipped or not, once all of it is checked. Returns the names pushed. */
export async function loadArchive({ file, name, registry, signal }: Options): Promise<string[]> {
  if (name !== undefined) taggedReference(name);
  const scratch = await mkdtemp(join(tmpdir(), 'hypershift-image-'));
  try {
    const images = await archivedImages(await ArchiveFiles.spool(file, scratch, signal), hostArchitecture);
    const pushes = named(images, name).flatMap(({ names, image }) =>
      names.map((each) => ({ reference: taggedReference(each), image })),
    );
    const pusher = new RegistryPusher(registry);
    for (const { reference, image } of pushes) {
      await pusher.push(reference.repository, reference.tag, image, signal);
    }
    return pushes.map(({ reference }) => formatReference(reference));
  } catch (error) {
    signal?.throwIfAborted();
    throw new Error(`cannot load ${file}: ${explain(error)}`, { cause: error });
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

function named(images: ArchivedImage[], name: string | undefined): ArchivedImage[] {
  const [first] = images;
  if (!first) throw new Error('it holds no image');
  if (name === undefined) {
    if (images.every(({ names }) => names.length > 0)) return images;
    throw new Error('it holds an image with no name. Save the image by name, or give it one with --name');
  }
  const distinct = new Set(images.map(({ image }) => image.manifest.digest)).size;
  if (distinct > 1) throw new Error(`it holds ${distinct} images, and --name can name only one`);
  return [{ names: [name], image: first.image }];
}

function taggedReference(name: string): Reference & { tag: string } {
  const { tag, digest, ...rest } = parseReference(name);
  if (digest || !tag) throw new Error(`${name} names a digest. An image is loaded under a tag`);
  // The registry mirrors every host, so only the path and the tag tell images apart.
  const taken = servedImageNames().find((served) => {
    const other = parseReference(served);
    return other.repository === rest.repository && other.tag === tag;
  });
  if (taken) {
    throw new Error(
      `every \`dev up\` would replace ${name} with the sandbox's own ${taken}. Give it another tag with --name`,
    );
  }
  return { ...rest, tag };
}

function explain(error: unknown): string {
  if (errorCode(error) === 'ENOENT') return 'there is no such file';
  if (errorCode(error) === 'EISDIR') return 'it is a folder, not a tar archive';
  return messageOf(error);
}
