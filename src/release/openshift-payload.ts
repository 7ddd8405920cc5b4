// Which components of a release of OpenShift we run, and under which of our names.
import semver from 'semver';
import { konnectivityComponents } from './konnectivity.ts';
import { openShiftAPIComponent } from './releases.ts';

/** Ours by theirs. */
const renamed: Record<string, string[]> = {
  hyperkube: ['kube-apiserver', 'kube-controller-manager', 'kube-scheduler'],
  etcd: ['etcd', 'etcdutl'],
  'haproxy-router': ['haproxy'],
  pod: ['pause'],
};

// Not `hypershift`, which is another program than ours, nor Cluster API's, which must match the installed CRDs.
const sameName = [
  'kube-proxy',
  'coredns',
  konnectivityComponents.both,
  openShiftAPIComponent,
  'cluster-autoscaler',
  'aws-cloud-controller-manager',
  'ibm-cloud-controller-manager',
];

const ourNames = new Map([
  ...Object.entries(renamed),
  ...sameName.map((name): [string, string[]] => [name, [name]]),
]);

/** The first whose kube-proxy has nftables without a feature gate. */
const oldestKubernetes = '1.31.0';

export function isPayload(images: Record<string, string>): boolean {
  return Boolean(images.hyperkube && !images['kube-apiserver']);
}

/** An error's message follows the release's name. */
export function translatePayload(
  theirs: Record<string, string>,
  kubernetes: string,
): { images: Record<string, string>; notRun: string[] } {
  if (semver.lt(kubernetes, oldestKubernetes))
    throw new Error(
      `it has Kubernetes ${kubernetes}, and the oldest that can run is ${oldestKubernetes}, of OpenShift 4.18`,
    );
  const needed = [...Object.keys(renamed), 'kube-proxy', 'coredns'].filter((name) => !theirs[name]);
  if (needed.length > 0) throw new Error(`it is a release of OpenShift without ${needed.join(', ')}`);
  const entries = Object.entries(theirs).flatMap(([name, image]) =>
    (ourNames.get(name) ?? []).map((ours) => [ours, image] as const),
  );
  return {
    images: Object.fromEntries(entries),
    notRun: Object.keys(theirs)
      .filter((name) => !ourNames.has(name))
      .toSorted(),
  };
}
