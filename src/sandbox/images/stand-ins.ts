import { buildImage, type Content, type Image, type RunConfig } from '../../oci/image.ts';
import { buildLayer, type Files } from '../../oci/layer.ts';
import { defaultOwnImage } from '../../release/own-image.ts';
import { coreComponents, imageOf, releases } from '../../release/releases.ts';
import { hostArchitecture } from '../host-architecture.ts';
import { systemProgram } from '../linux/run.ts';
import type { KubernetesProgram } from '../tools/catalog.ts';
import { outputOf } from '../tools/host-programs.ts';
import type { Toolbox } from '../tools/toolbox.ts';
import { prepareLayers } from './layers.ts';
import { ownPrograms } from './own-programs.ts';

const searchPath = 'PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin';
const busyboxImage = 'docker.io/library/busybox:latest';

/** The names of what `buildImages` makes, without making it. */
export function servedImageNames(): string[] {
  const standIns = releases.flatMap((release) =>
    [...new Set(['etcd', 'etcdutl', ...coreComponents])].map((component) => imageOf(release, component)),
  );
  return [defaultOwnImage, busyboxImage, ...standIns];
}

/**
 * Every image that the sandbox serves, by name. The stand-ins for official images keep their program
 * paths and have no shell, so that a manifest that works here works with the real ones.
 */
export async function buildImages(
  { tools, cache, distFolder }: { tools: Toolbox; cache: string; distFolder: string },
  signal: AbortSignal,
): Promise<Map<string, Image>> {
  const layers = await prepareLayers(cache, signal);
  const image = async (parts: Promise<Content>[], config: RunConfig = {}): Promise<Image> =>
    buildImage(hostArchitecture, [layers.base, ...(await Promise.all(parts))], {
      Env: [searchPath],
      ...config,
    });
  const tool = (path: string, name: string, more?: Files): Promise<Content> =>
    layers.programs({ [path]: tools.executable(name) }, more);

  const applets = await busyboxApplets(tools, signal);
  // Always just above the base, so that a node unpacks it once for kube-proxy's image and ours.
  const nft = tool('/usr/sbin/nft', 'nft');
  const etcdPrograms = ['etcd', 'etcdctl', 'etcdutl'].map(
    (name) => [`/usr/local/bin/${name}`, tools.executable(name)] as const,
  );
  const etcd = image([layers.programs(Object.fromEntries(etcdPrograms))]);
  const coredns = image([tool('/coredns', 'coredns')], { Entrypoint: ['/coredns'], User: '65532:65532' });
  const haproxy = image([tool('/usr/local/sbin/haproxy', 'haproxy')]);
  const pause = image([tool('/pause', 'catatonit')], { Entrypoint: ['/pause', '-P'], User: '65535:65535' });
  const node = layers.programs({
    '/usr/local/bin/node': { file: process.execPath, libraryFolder: process.env.LD_LIBRARY_PATH },
    '/usr/sbin/ip': tools.executable('ip'),
    '/usr/bin/nsenter': { file: systemProgram('nsenter') ?? 'nsenter' },
  });

  const pending = new Map([
    [defaultOwnImage, image([nft, node, ownPrograms(distFolder).then(buildLayer)])],
    [busyboxImage, image([tool('/bin/busybox', 'busybox', applets)], { Cmd: ['sh'] })],
  ]);
  for (const release of releases) {
    const { version, images } = release;
    const kubernetes = (name: KubernetesProgram): Promise<Content> =>
      layers.programs({ [`/usr/local/bin/${name}`]: { file: tools.kubernetes(version, name) } });
    for (const name of ['kube-apiserver', 'kube-controller-manager', 'kube-scheduler'] as const) {
      pending.set(images[name], image([kubernetes(name)]));
    }
    pending.set(images['kube-proxy'], image([nft, kubernetes('kube-proxy')]));
    pending.set(images.etcd, etcd).set(imageOf(release, 'etcdutl'), etcd).set(images.coredns, coredns);
    pending.set(images.haproxy, haproxy).set(images.pause, pause);
  }
  return new Map(await Promise.all([...pending].map(async ([name, built]) => [name, await built] as const)));
}

async function busyboxApplets(tools: Toolbox, signal: AbortSignal): Promise<Files> {
  const listing = await outputOf(tools.path('busybox'), ['--list'], { env: {}, signal });
  const names = listing.split('\n').filter((name) => name !== '' && name !== 'busybox');
  return Object.fromEntries(names.map((name) => [`/bin/${name}`, { linkTo: 'busybox' }]));
}
