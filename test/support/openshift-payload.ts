// A release with an OpenShift payload's names and paths. Its programs are the sandbox's own.
import { defaultRelease, resolveRelease } from '../../src/release/releases.ts';
import { imageWith, payloadReferences, referencesPath } from './release-images.ts';
import { sandboxTools } from './registry.ts';
import { pushImage, pushPrograms } from './sandbox-images.ts';
import type { Sandbox } from './sandbox.ts';

const version = '1.34.3';

export async function pushPayload(sandbox: Sandbox, more: Record<string, string>): Promise<string> {
  const { tools } = await sandboxTools();
  const inUsrBin = (find, ...names) =>
    Object.fromEntries(names.map((name) => [`/usr/bin/${name}`, find(name)]));
  const kubernetes = (...names) => inUsrBin((name) => tools.kubernetes(version, name), ...names);
  const own = (...names) => inUsrBin((name) => tools.executable(name), ...names);
  const programs = {
    hyperkube: kubernetes('kube-apiserver', 'kube-controller-manager', 'kube-scheduler'),
    etcd: own('etcd', 'etcdctl', 'etcdutl'),
    coredns: own('coredns'),
    'haproxy-router': { '/usr/sbin/haproxy': tools.executable('haproxy') },
    'kube-proxy': { ...kubernetes('kube-proxy'), '/usr/sbin/nft': tools.executable('nft') },
  };
  const images = { pod: resolveRelease(defaultRelease).images.pause, ...more };
  for (const [name, files] of Object.entries(programs))
    images[name] = await pushPrograms(sandbox, `payload/${name}`, files);
  for (const name of ['cluster-version-operator', 'console', 'hypershift'])
    images[name] = `images.invalid/absent/${name}:1`;
  return pushImage(
    sandbox,
    'payload/release',
    await imageWith({ [referencesPath]: JSON.stringify(payloadReferences(images, version)) }),
  );
}
