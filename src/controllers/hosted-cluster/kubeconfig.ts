import { adminKubeconfigName, controlPlaneNamespace } from '../../api/names.ts';
import { kubeconfigs } from '../../control-plane/credentials.ts';
import { isOwnedBy, ownedBy } from '../../control-plane/ownership.ts';
import { manifest, secrets } from '../../kube/resources.ts';
import type { Context } from '../context.ts';
import { clusterOwner } from '../lookup.ts';
import type { Surroundings } from './checks.ts';

/** Copies the administrator's kubeconfig to beside the HostedCluster. Returns whether it is there. */
export async function publishKubeconfig(
  context: Context,
  { cluster, kubeconfig }: Surroundings,
): Promise<boolean> {
  const { applier, caches, client, signal } = context;
  const owner = { ...clusterOwner(cluster), namespace: cluster.metadata.namespace };
  if (kubeconfig && !isOwnedBy(owner, kubeconfig)) return false;
  const source = caches.secrets.get({
    namespace: controlPlaneNamespace(cluster.metadata),
    name: kubeconfigs.admin.secret,
  });
  if (!source || !isOwnedBy(owner, source)) return kubeconfig !== undefined;

  const copy = ownedBy(
    owner,
    manifest(secrets, { metadata: { name: adminKubeconfigName(cluster.metadata.name) }, data: source.data }),
  );
  if (!kubeconfig && !caches.secrets.get(copy.metadata))
    caches.secrets.observe(await client.create(secrets, copy, { signal }));
  await applier.apply(copy, signal);
  return true;
}
