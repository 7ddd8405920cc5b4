import { type HostedCluster, hostedClusters } from '../../api/hosted-cluster.ts';
import type { ObjectRef } from '../../kube/resources.ts';
import type { Management } from '../management-cluster.ts';

export function annotate(
  { client, signal }: Management,
  cluster: ObjectRef,
  changes: Record<string, string | null>,
): Promise<HostedCluster> {
  return client.patch(hostedClusters, cluster, { metadata: { annotations: changes } }, { signal });
}
