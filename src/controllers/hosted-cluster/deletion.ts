import { findCondition, no } from '../../api/conditions.ts';
import { type HostedCluster, hostedClusters } from '../../api/hosted-cluster.ts';
import {
  adminKubeconfigName,
  controlPlaneNamespace,
  customKubeconfigName,
  encryptionKeyName,
  finalizer,
  kubeadminPasswordName,
  labels,
} from '../../api/names.ts';
import { type NodePool, nodePools } from '../../api/node-pool.ts';
import { clusterOwner, isOwnedBy } from '../../control-plane/ownership.ts';
import { messageOf } from '../../kube/errors.ts';
import { removeFinalizer } from '../../kube/finalizers.ts';
import { keyOf } from '../../kube/keys.ts';
import { configMaps, type Namespace, namespaces, type Secret, secrets } from '../../kube/resources.ts';
import type { Context } from '../context.ts';
import { clusterKeyOf, poolsOf } from '../lookup.ts';
import { writeStatus } from '../status.ts';
import { leaveCloud } from './cloud-deletion.ts';

/** Takes one step of a deletion, and says in status what is left. Every step can be repeated. */
export async function finalizeCluster(context: Context, cluster: HostedCluster): Promise<void> {
  if (!cluster.metadata.finalizers?.includes(finalizer)) return;
  const report = (left: string): Promise<unknown> =>
    writeStatus(context, context.caches.clusters, cluster, {
      shard: context.shard,
      state: cluster.status?.state,
      version: cluster.status?.version,
      conditions: [
        no('Available', 'Deleting', `Being deleted. ${left}`),
        no('HostedClusterDestroyed', 'Deleting', left),
      ],
    });

  try {
    // Pools first: a provider may need what is in the namespace in order to end its machines.
    const users = [...(await removePools(context, cluster)), ...(await leaveCloud(context, cluster))];
    const left = users.join(' ') || (await removeNamespace(context, cluster));
    if (left) {
      await report(left);
      return;
    }
    await removeLeftovers(context, cluster);
  } catch (error) {
    await report(messageOf(error));
    throw error;
  }
  await removeFinalizer(context.client, hostedClusters, cluster, finalizer, { signal: context.signal });
}

async function removePools({ caches, client, signal }: Context, cluster: HostedCluster): Promise<string[]> {
  const pools = poolsOf(caches, cluster.metadata);
  for (const { metadata } of pools) {
    if (!metadata.deletionTimestamp) await client.delete(nodePools, metadata, { uid: metadata.uid, signal });
  }
  return pools.map(poolBlocker).toSorted();
}

function poolBlocker(pool: NodePool): string {
  const { name, finalizers = [] } = pool.metadata;
  const cause = finalizers.includes(finalizer)
    ? findCondition(pool, 'AllMachinesReady')?.message || 'removing its machines'
    : `it has the finalizers ${finalizers.join(', ')}`;
  return `Waiting for NodePool ${name}: ${cause}.`;
}

async function removeNamespace(
  { caches, client, signal }: Context,
  cluster: HostedCluster,
): Promise<string | undefined> {
  const ref = { name: controlPlaneNamespace(cluster.metadata) };
  const namespace = caches.namespaces.get(ref) ?? (await client.get(namespaces, ref, { signal }));
  if (!namespace || !isOwnedBy(clusterOwner(cluster), namespace)) return undefined;
  if (namespace.metadata.deletionTimestamp) {
    // Kubernetes first sweeps a namespace after 5 s, and if it finds pods or claims, not again for 16 more.
    for (const cache of [caches.deployments, caches.statefulSets, caches.claims]) {
      for (const { metadata } of cache.list(ref.name)) {
        if (!metadata.deletionTimestamp) await client.delete(cache.resource, metadata, { signal });
      }
    }
  } else {
    await client.delete(namespaces, ref, { uid: namespace.metadata.uid, signal });
  }
  return namespaceBlocker(namespace);
}

export function namespaceBlocker({ metadata, status }: Namespace): string {
  const causes = (status?.conditions ?? [])
    .filter((each) => each.status === 'True')
    .map(({ message }) => `${message}.`);
  if (metadata.finalizers?.length) causes.push(`It has the finalizers ${metadata.finalizers.join(', ')}.`);
  return [`Waiting for namespace ${metadata.name} to be removed.`, ...causes].join(' ');
}

async function removeLeftovers({ client, signal }: Context, cluster: HostedCluster): Promise<void> {
  const { namespace, name } = cluster.metadata;
  const selection = { namespace, labelSelector: `${labels.deleteWithCluster}=true`, signal };
  const disposable = await client.list(secrets, selection);
  const published = await Promise.all(
    [adminKubeconfigName, customKubeconfigName, kubeadminPasswordName].map((nameOf) =>
      client.get(secrets, { namespace, name: nameOf(name) }, { signal }),
    ),
  );
  const ours = [
    ...disposable.filter((secret) => wasMadeFor(cluster, secret)),
    ...published.flatMap((each) => (each && isOwnedBy(clusterOwner(cluster), each) ? each : [])),
  ];
  for (const { metadata } of ours) await client.delete(secrets, metadata, { uid: metadata.uid, signal });
  for (const object of await client.list(configMaps, selection)) {
    if (clusterKeyOf(object) === keyOf(cluster.metadata))
      await client.delete(configMaps, object.metadata, { uid: object.metadata.uid, signal });
  }
}

// Upstream's CLI sets the label without naming a cluster, so there the spec's references decide.
function wasMadeFor({ metadata, spec }: HostedCluster, secret: Secret): boolean {
  // What is left in an external etcd may be under any key that the cluster has had.
  const { name } = secret.metadata;
  if (
    spec.etcd.unmanaged &&
    (name === spec.secretEncryption?.aescbc?.activeKey.name ||
      name.startsWith(encryptionKeyName(metadata.name)))
  )
    return false;
  const marked = clusterKeyOf(secret);
  if (marked) return marked === keyOf(metadata);
  const references = [spec.pullSecret, spec.sshKey, spec.secretEncryption?.aescbc?.activeKey];
  return references.some((reference) => reference?.name === secret.metadata.name);
}
