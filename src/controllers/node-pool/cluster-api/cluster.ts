// The Cluster and its infrastructure cluster, which exist for as long as a hosted cluster has a pool.
import { hostedControlPlanes } from '../../../api/hosted-control-plane.ts';
import { covers } from '../../../kube/applier.ts';
import { clusterObjects, controlPlaneMarks } from '../../../platforms/cluster-api/cluster-objects.ts';
import { capiClusters, type CapiCluster } from '../../../platforms/cluster-api/kinds.ts';
import type { Watched } from '../../cluster-api-watches.ts';
import type { Context } from '../../context.ts';
import { poolsIn } from '../../lookup.ts';
import type { Goal, Scope } from '../back-end.ts';
import { deleteEach } from './objects.ts';

/** Returns whether machines can be made. While a Cluster is being deleted, the manager would delete them too. */
export async function keepCluster(
  context: Context,
  watched: Watched,
  { controlPlane, object }: Goal,
): Promise<boolean> {
  const { client, signal } = context;
  const { provider, caches, applier } = watched;
  const desired = clusterObjects(provider, controlPlane, object);
  const live = caches.clusters.get(desired.cluster.metadata);
  if (live?.metadata.deletionTimestamp) {
    await untie(context, watched, live);
    return false;
  }

  const infrastructure = await applier.apply(desired.infrastructure, signal);
  // No controller of the provider looks at infrastructure that is managed from outside, so we say so.
  if (!infrastructure.status?.ready) {
    const [patch, options] = [{ status: { ready: true } }, { subresource: 'status', signal }];
    caches.infrastructures.observe(
      await client.patch(provider.kinds.cluster, infrastructure.metadata, patch, options),
    );
  }
  const marks = controlPlaneMarks(await applier.apply(desired.cluster, signal), infrastructure);
  if (!covers(object.metadata, marks))
    context.caches.controlPlanes.observe(
      await client.patch(hostedControlPlanes, object.metadata, { metadata: marks }, { signal }),
    );
  return true;
}

/** Both the manager and the garbage collector would take a Cluster's control plane along with it. */
async function untie(context: Context, { caches }: Watched, { metadata, spec }: CapiCluster): Promise<void> {
  const { client, signal } = context;
  for (const controlPlane of context.caches.controlPlanes.list(metadata.namespace)) {
    if (!controlPlane.metadata.ownerReferences?.some(({ uid }) => uid === metadata.uid)) continue;
    const patch = { metadata: { ownerReferences: null } };
    context.caches.controlPlanes.observe(
      await client.patch(hostedControlPlanes, controlPlane.metadata, patch, { signal }),
    );
  }
  if (spec.controlPlaneRef)
    caches.clusters.observe(
      await client.patch(capiClusters, metadata, { spec: { controlPlaneRef: null } }, { signal }),
    );
}

/** Returns whether none is left for this pool to wait for. */
export async function removeUnusedClusters(
  context: Context,
  watched: Watched,
  { namespace }: Scope,
): Promise<boolean> {
  const { clusters, infrastructures, deployments, sets, machines } = watched.caches;
  const isUnused = ({ metadata }: Pick<CapiCluster, 'metadata'>): boolean =>
    poolsIn(context.caches, metadata.namespace).every((pool) => pool.metadata.deletionTimestamp) &&
    [deployments, sets, machines].every((cache) => cache.list(metadata.namespace).length === 0);

  const unused = clusters.list(namespace).filter(isUnused);
  for (const cluster of unused) await untie(context, watched, cluster);
  await deleteEach(context, clusters, unused);
  await deleteEach(context, infrastructures, infrastructures.list(namespace).filter(isUnused));
  return unused.length === 0;
}
