import { messageOf } from '../../kube/errors.ts';
import { readTextFile } from '../../kube/text-file.ts';
import { pullManifest } from '../../oci/pull.ts';
import { RegistryPusher } from '../../oci/push.ts';
import { formatReference, parseReference } from '../../oci/reference.ts';
import { componentPattern, completeImages, parseDownload } from '../../release/image-references.ts';
import { imagesIn, replaceImages, tidyManifests } from '../../release/manifest-images.ts';
import { buildReleaseImage, releaseLimits } from '../../release/release-image.ts';
import { networkTypes } from '../../release/release-info.ts';
import { fromFirstLocation, type Access } from '../../release/release-reader.ts';
import { architectures, findRelease, type Release } from '../../release/releases.ts';
import { blameFlag } from '../blame-flag.ts';
import { print, warn } from '../terminal.ts';
import { accessFrom, imagesWithout, loadRelease, type AccessFlags } from './access.ts';

export interface BuildFlags extends AccessFlags {
  from: string;
  to: string;
  image?: string[];
  without?: string[];
  network?: string[];
  kubernetesVersion?: string;
  download?: string[];
  pin: boolean;
}

export async function buildRelease(flags: BuildFlags): Promise<void> {
  const target = await blameFlag('--to', () => parseReference(flags.to));
  if (target.digest || !flags.to.includes('/'))
    throw new Error('--to: give a repository and a tag, as in registry.example.com/release:1.34.3');
  const access = await accessFrom(flags);
  const changed = await withChanges(await loadRelease(flags.from, access), flags);
  const release = flags.pin ? await pinned(changed, access) : changed;
  const image = await blameFlag(`cannot build ${flags.to}`, () => buildReleaseImage(release));

  const pusher = new RegistryPusher(target.registry, access.registries);
  await pusher.push(target.repository, target.tag ?? 'latest', image, access.signal);
  if (Object.keys(release.downloads).length === 0)
    warn('no node pool can use it: give --download for the kubelet and the CNI plug-ins of an architecture');
  print(formatReference({ ...target, digest: image.manifest.digest }));
}

async function withChanges(base: Release, flags: BuildFlags): Promise<Release> {
  const version = flags.kubernetesVersion?.replace(/^v/, '') ?? base.version;
  if (!/^1\.(0|[1-9]\d{0,2})\.(0|[1-9]\d{0,2})$/.test(version))
    throw new Error(`--kubernetes-version: ${JSON.stringify(version)} is not a version such as 1.34.3`);

  const images = imagesWithout(base, flags.without);
  for (const [component, image] of pairs('--image', 'COMPONENT=IMAGE', flags.image)) {
    if (!componentPattern.test(component))
      throw new Error(
        `--image: ${JSON.stringify(component)} is not a component name, such as kube-apiserver`,
      );
    await blameFlag('--image', () => parseReference(image));
    images[component] = image;
  }
  if (version !== base.version && images['kube-apiserver'] === base.images['kube-apiserver'])
    warn(
      `it claims version ${version}, and has the kube-apiserver of ${base.version}: give --image or another --from`,
    );
  const networkManifests = { ...base.networkManifests };
  for (const [type, file] of pairs('--network', 'TYPE=FILE', flags.network)) {
    if (!networkTypes.includes(type))
      throw new Error(`--network: the type must be one of ${networkTypes.join(', ')}`);
    const text = await blameFlag('--network', () => readTextFile(file, releaseLimits.filesMiB << 20));
    networkManifests[type] = await blameFlag(`--network: ${file}`, () => tidyManifests(text));
  }
  return {
    name: flags.to,
    version,
    images: await blameFlag(`cannot build ${flags.to}`, () => completeImages(images)),
    downloads: downloadsFor(base, version, flags.download),
    networkManifests,
    ...(base.openShift && { openShift: base.openShift }),
  };
}

function downloadsFor(base: Release, version: string, flags: string[] | undefined): Release['downloads'] {
  const given = new Map(
    pairs('--download', 'NAME=URL#sha256=HEX', flags).map(([name, value]) => {
      const download = parseDownload(value);
      if (download && /^(kubelet|cni)\.(amd64|arm64)$/.test(name)) return [name, download];
      throw new Error(
        `--download: ${name} is not like kubelet.amd64=URL#sha256=HEX or cni.arm64=URL#sha256=HEX`,
      );
    }),
  );
  // The kubelet of another version would pass for this one.
  const same = version === base.version ? base : findRelease(`kubernetes:${version}`);
  const downloads: Release['downloads'] = {};
  for (const architecture of architectures) {
    const kubelet = given.get(`kubelet.${architecture}`) ?? same?.downloads[architecture]?.kubelet;
    const cni = given.get(`cni.${architecture}`) ?? base.downloads[architecture]?.cni;
    if (kubelet && cni) downloads[architecture] = { kubelet, cni };
  }
  return downloads;
}

function pairs(flag: string, form: string, values: string[] = []): [string, string][] {
  const seen = new Set<string>();
  return values.map((text) => {
    const [, key, value] = /^([^=]+)=(.+)$/s.exec(text) ?? [];
    if (!key || !value) throw new Error(`${flag}: ${JSON.stringify(text)} is not ${form}`);
    if (seen.has(key)) throw new Error(`${flag}: ${key} is given twice`);
    seen.add(key);
    return [key, value];
  });
}

/** With a digest after each tag, so that the release's own digest stands for every byte that it runs. */
async function pinned(release: Release, access: Access): Promise<Release> {
  const networks = Object.entries(release.networkManifests ?? {});
  const all = [...Object.values(release.images), ...networks.flatMap(([, text = '']) => imagesIn(text))];
  const names = new Map<string, string>();
  for (const image of new Set(all)) {
    const reference = parseReference(image);
    const digest = reference.digest ?? (await digestOf(image, access));
    names.set(image, formatReference({ ...reference, digest }));
  }
  const pin = (image: string): string => names.get(image) ?? image;
  const images = Object.entries(release.images).map(([component, image]) => [component, pin(image)]);
  return {
    ...release,
    images: completeImages(Object.fromEntries(images)),
    networkManifests: Object.fromEntries(
      networks.map(([type, text = '']) => [type, replaceImages(text, pin)]),
    ),
  };
}

async function digestOf(image: string, access: Access): Promise<string> {
  const { registries, signal } = access;
  try {
    return (await fromFirstLocation(image, access, (each) => pullManifest(registries, each, signal))).content
      .digest;
  } catch (cause) {
    const hint = 'Look for it elsewhere with --registry-overrides, or keep its tag with --no-pin';
    throw new Error(`cannot find the digest of ${image}: ${messageOf(cause)}.\n${hint}`, { cause });
  }
}
