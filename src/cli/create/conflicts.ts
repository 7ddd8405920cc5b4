import { type HostedCluster, hostedClusters } from '../../api/hosted-cluster.ts';
import { adminKubeconfigName, controlPlaneNamespace } from '../../api/names.ts';
import { tolerating } from '../../kube/errors.ts';
import { keyOf } from '../../kube/keys.ts';
import { type KubeObject, namespaces, type Resource, secrets } from '../../kube/resources.ts';
import { clusterFlags } from '../flags.ts';
import type { Management } from '../management-cluster.ts';
import { belongsTo, isMarkedFor } from '../marks.ts';

export function cannotCreate({ metadata }: KubeObject, cause: string, fix: string): Error {
  return new Error(`cannot create ${keyOf(metadata)}: ${cause}. Nothing was changed.\n${fix}`);
}

const rename = 'Choose another --name.';

/** Throws if the cluster's name, or a name that the operator derives from it, is taken. */
export async function refuseTakenNames(management: Management, cluster: HostedCluster): Promise<void> {
  const { client, signal } = management;
  const { name, namespace } = cluster.metadata;

  const existing = await client.get(hostedClusters, cluster.metadata, { signal });
  if (existing) {
    const flags = clusterFlags(cluster.metadata);
    throw existing.metadata.deletionTimestamp
      ? cannotCreate(
          cluster,
          'it is still being deleted',
          `Wait for that with: hypershift destroy cluster ${flags}`,
        )
      : cannotCreate(
          cluster,
          'it already exists',
          `${rename} See the existing one with: hypershift status ${flags}`,
        );
  }

  const kubeconfig = await client.get(secrets, { name: adminKubeconfigName(name), namespace }, { signal });
  if (kubeconfig && !belongsTo(cluster.metadata, kubeconfig)) throw notOurs(cluster, kubeconfig);

  // Someone confined to one namespace cannot check these two. The operator checks again.
  const wanted = controlPlaneNamespace(cluster.metadata);
  const others = await tolerating(403, client.list(hostedClusters, { signal }));
  const rival = others?.find(({ metadata }) => controlPlaneNamespace(metadata) === wanted);
  if (rival) {
    const cause = `its control-plane namespace ${wanted} is taken by the cluster ${keyOf(rival.metadata)}`;
    throw cannotCreate(cluster, cause, rename);
  }
  const taken = await tolerating(403, client.get(namespaces, { name: wanted }, { signal }));
  if (taken) {
    const fix = taken.metadata.deletionTimestamp ? 'It is being deleted: try again when it is gone.' : rename;
    throw cannotCreate(cluster, `its control-plane namespace ${wanted} already exists`, fix);
  }
}

/** Whether an interrupted create left this object behind. Throws if its name is another's. */
export async function isLeftOver(
  { client, signal }: Management,
  cluster: HostedCluster,
  resource: Resource,
  object: KubeObject,
): Promise<boolean> {
  const live = await client.get(resource, object.metadata, { signal });
  if (!live) return false;
  if (!isMarkedFor(cluster.metadata, live)) throw notOurs(cluster, live);
  if (live.metadata.deletionTimestamp) {
    throw cannotCreate(
      cluster,
      `${live.kind} ${keyOf(live.metadata)} is being deleted`,
      'Try again when it is gone.',
    );
  }
  return true;
}

function notOurs(cluster: HostedCluster, { kind, metadata }: KubeObject): Error {
  const cause = `${kind} ${keyOf(metadata)} already exists and is not marked as this cluster's`;
  return cannotCreate(cluster, cause, `Choose another --name, or delete the ${kind}.`);
}
