import { type HostedCluster, hostedClusters } from '../../api/hosted-cluster.ts';
import { tolerating } from '../../kube/errors.ts';
import { keyOf } from '../../kube/keys.ts';
import type { ObjectRef } from '../../kube/resources.ts';
import type { Management } from '../management-cluster.ts';

/** Another cluster whose resources in AWS have the same tag, as far as the user may see. */
export async function clusterSharing(
  { client, signal }: Management,
  cluster: ObjectRef,
  infraID: string,
): Promise<HostedCluster | undefined> {
  const visible =
    (await tolerating(403, tolerating(404, client.list(hostedClusters, { signal })))) ??
    (await tolerating(
      403,
      tolerating(404, client.list(hostedClusters, { namespace: cluster.namespace, signal })),
    ));
  return visible?.find(
    ({ metadata, spec }) =>
      spec.platform.aws && spec.infraID === infraID && keyOf(metadata) !== keyOf(cluster),
  );
}
