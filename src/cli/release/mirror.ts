import { toYaml } from '../../kube/yaml.ts';
import { pullImage } from '../../oci/pull.ts';
import { RegistryPusher } from '../../oci/push.ts';
import { formatReference, isRepositoryPrefix, parseReference, type Reference } from '../../oci/reference.ts';
import { imagesIn } from '../../release/manifest-images.ts';
import { fromFirstLocation } from '../../release/release-reader.ts';
import { ownComponent } from '../../release/releases.ts';
import { blameFlag } from '../blame-flag.ts';
import { warn } from '../terminal.ts';
import { accessFrom, imagesWithout, loadRelease, type AccessFlags } from './access.ts';

export interface MirrorFlags extends AccessFlags {
  to: string;
  extraImage?: string[];
  without?: string[];
}

export async function mirrorRelease(name: string, flags: MirrorFlags): Promise<void> {
  const to = flags.to.replace(/\/$/, '');
  if (!isRepositoryPrefix(to))
    throw new Error('--to: give a registry with an optional path and no tag, as in mirror.example.com/k8s');
  const extras = await blameFlag('--extra-image', () => (flags.extraImage ?? []).map(parseReference));
  const access = await accessFrom(flags);
  const { registries, signal } = access;
  const release = await loadRelease(name, access);
  const members = [
    ...Object.values(imagesWithout(release, flags.without)),
    ...Object.values(release.networkManifests ?? {}).flatMap((text = '') => imagesIn(text)),
  ];
  // The release image goes last, so that a mirror which has it has all that it names.
  const itself = release.digest ? [{ ...parseReference(name), digest: release.digest }] : [];
  const all = [...members.map(parseReference), ...extras, ...itself];

  // Each registry gets a path of its own: their images cannot collide, and containerd can be told of such a mirror.
  const mirrorOf = (registry: string): string =>
    `${to}/${registry
      .toLowerCase()
      .replaceAll(/[^a-z\d.]+/g, '-')
      .replace(/^-/, '')}`;
  const pusher = new RegistryPusher(to.split('/')[0] ?? '', registries);
  for (const [source, reference] of new Map(all.map((each) => [formatReference(each), each]))) {
    const copied = await blameFlag(`cannot copy ${source}`, async () => {
      const { repository } = parseReference(`${mirrorOf(reference.registry)}/${reference.repository}`);
      const image = await fromFirstLocation(source, access, (each) => pullImage(registries, each, signal));
      return pusher.push(repository, tagOf(reference), image, signal);
    });
    process.stderr.write(`${copied ? 'Copied' : 'Already there:'} ${source}\n`);
  }

  if (!release.images[ownComponent] && extras.length === 0)
    warn(
      `${name} has no ${ownComponent} component, so clusters also need the operator's image: see --extra-image`,
    );
  const sources = [...new Set(all.map(({ registry }) => registry))].toSorted();
  process.stdout.write(
    toYaml({ imageContentSources: sources.map((source) => ({ source, mirrors: [mirrorOf(source)] })) }),
  );
}

// Registries may collect an image that has no tag.
function tagOf({ tag, digest = '' }: Reference): string {
  return tag ?? `digest-${digest.slice('sha256:'.length)}`;
}
