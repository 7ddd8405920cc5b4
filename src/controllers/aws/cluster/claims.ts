// What a cluster has in AWS is recorded in its finalizers, before it is made. So a deletion knows what to look for
// after any restart, and one that has none of them needs no credentials.
import { type HostedCluster, hostedClusters } from '../../../api/hosted-cluster.ts';
import { cloudFinalizerPrefix } from '../../../api/names.ts';
import { addFinalizer } from '../../../kube/finalizers.ts';
import type { Context } from '../../context.ts';

export const claims = {
  /** The cloud controller's identity has worked, so there may be load balancers and volumes. */
  leftovers: `${cloudFinalizerPrefix}load-balancers`,
  workerGroup: `${cloudFinalizerPrefix}security-group`,
  documents: `${cloudFinalizerPrefix}oidc-documents`,
};

export const fieldManager = 'hypershift-aws';

/** The API server refuses a new finalizer once a deletion has begun, so nothing is made behind one. */
export async function claim(
  { caches, client, signal }: Context,
  cluster: HostedCluster,
  name: string,
): Promise<void> {
  caches.clusters.observe(await addFinalizer(client, hostedClusters, cluster, name, { signal }));
}

export function holds({ metadata }: HostedCluster, name: string): boolean {
  return metadata.finalizers?.includes(name) ?? false;
}
