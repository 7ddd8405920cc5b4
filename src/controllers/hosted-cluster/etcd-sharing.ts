// Two API servers on the same keys would each take the other's objects for its own.
import type { HostedCluster, HostedClusterSpec } from '../../api/hosted-cluster.ts';
import { etcdEndpoints, etcdPrefix } from '../../api/spec/etcd.ts';
import type { Problem } from '../../api/syntax.ts';
import type { Caches } from '../caches.ts';
import { everyCluster, controlPlaneFor } from '../lookup.ts';

type Storage = Pick<HostedClusterSpec, 'etcd' | 'clusterID'>;

/**
 * A cluster keeps the members that it runs on. It is refused any other that a second cluster runs on or asks for,
 * under an overlapping prefix. Age does not decide between two new ones, since the younger may be starting already.
 */
export function etcdConflicts(caches: Caches, cluster: HostedCluster): Problem[] {
  const running = membersOf(controlPlaneFor(caches, cluster)?.spec);
  const wanted = membersOf(cluster.spec).filter((member) => !running.includes(member));
  if (wanted.length === 0) return [];

  const prefix = etcdPrefix(cluster.spec);
  const rival = everyCluster(caches).find((other) => {
    if (other.metadata.uid === cluster.metadata.uid || !overlap(prefix, etcdPrefix(other.spec))) return false;
    // One that has never run must not keep another from being repaired.
    if (cluster.status?.state && !other.status?.state) return false;
    const claimed = [other.spec, controlPlaneFor(caches, other)?.spec].flatMap(membersOf);
    return claimed.some((member) => wanted.includes(member));
  });
  if (!rival) return [];

  const theirs =
    rival.metadata.namespace === cluster.metadata.namespace
      ? `${etcdPrefix(rival.spec)}, the prefix of HostedCluster ${rival.metadata.name}`
      : 'the prefix of a HostedCluster in another namespace';
  const message = `${prefix} overlaps ${theirs}, on the same etcd. Use another etcd, or create this cluster again with another prefix.`;
  return [{ path: 'spec.etcd.unmanaged.prefix', message }];
}

function membersOf(spec: Storage | undefined): string[] {
  return (spec ? etcdEndpoints(spec) : []).flatMap((endpoint) => {
    const url = URL.parse(endpoint);
    return url ? `${url.hostname.replace(/\.$/, '')}:${url.port}` : [];
  });
}

/** The API server puts a slash after its prefix, so /a and /ab are apart. */
function overlap(a: string, b: string): boolean {
  return a === '/' || b === '/' || `${a}/`.startsWith(`${b}/`) || `${b}/`.startsWith(`${a}/`);
}
