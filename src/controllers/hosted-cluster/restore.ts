import { restoreRecord } from '../../api/backup.ts';
import { inheritance, type Inheritance } from '../../api/control-plane-status.ts';
import type { HostedCluster } from '../../api/hosted-cluster.ts';
import { claimName } from '../../control-plane/etcd-members.ts';
import { isOwnedBy, ownerIn } from '../../control-plane/ownership.ts';
import { parseJson } from '../../kube/json.ts';
import { persistentVolumeClaims } from '../../kube/resources.ts';
import type { Context } from '../context.ts';

/**
 * Takes one step of making room for a restore: the control plane goes, then its pods, then etcd's volumes. Services,
 * and so addresses, stay. Returns the backup's record once nothing is left that could contradict it.
 */
export async function clearForRestore(
  context: Context,
  cluster: HostedCluster,
): Promise<Inheritance | undefined> {
  const { caches, client, signal } = context;
  const owner = ownerIn(cluster);
  const { namespace } = owner;
  const holder = caches.configMaps.get({ namespace, name: restoreRecord.name });
  if (!holder || !isOwnedBy(owner, holder)) return undefined;
  const record = inheritance.parse(parseJson(holder.data?.[restoreRecord.key] ?? ''));

  for (const cache of [caches.controlPlanes, caches.deployments, caches.statefulSets]) {
    const left = cache.list(namespace);
    for (const { metadata } of left)
      await client.delete(cache.resource, metadata, { uid: metadata.uid, signal });
    if (left.length > 0) return undefined;
  }
  if (caches.pods.list(namespace).length > 0) return undefined;
  // Not from the cache, which lacks the claims that the StatefulSet made.
  const claims = (await client.list(persistentVolumeClaims, { namespace, signal })).filter(({ metadata }) =>
    metadata.name.startsWith(claimName('etcd-')),
  );
  for (const { metadata } of claims)
    await client.delete(persistentVolumeClaims, metadata, { uid: metadata.uid, signal });
  return claims.length === 0 ? record : undefined;
}
