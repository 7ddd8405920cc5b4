// What must leave the cloud before a cluster's namespace goes, because the credentials are in that namespace.
import { type AwsEndpointService, awsEndpointServices } from '../../api/aws-endpoint-service.ts';
import { findCondition } from '../../api/conditions.ts';
import { sharesCloud } from '../../api/halt.ts';
import { type HostedCluster, hostedClusters } from '../../api/hosted-cluster.ts';
import { abandonCloudAnnotation, cloudFinalizerPrefix, controlPlaneNamespace } from '../../api/names.ts';
import { discardDetached } from '../../backup/detach.ts';
import { clusterOwner, isOwnedBy } from '../../control-plane/ownership.ts';
import { removeFinalizer } from '../../kube/finalizers.ts';
import type { KubeObject, Resource } from '../../kube/resources.ts';
import { clusterApiKinds } from '../../platforms/cluster-api/providers.ts';
import type { Context } from '../context.ts';
import { poolsOf } from '../lookup.ts';

export const cloudCondition = 'CloudResourcesDestroyed';

export function isAbandoning({ metadata }: HostedCluster): boolean {
  return metadata.annotations?.[abandonCloudAnnotation] === 'true';
}

function ownNamespace({ caches }: Context, cluster: HostedCluster): string | undefined {
  const namespace = caches.namespaces.get({ name: controlPlaneNamespace(cluster.metadata) });
  return namespace && isOwnedBy(clusterOwner(cluster), namespace) ? namespace.metadata.name : undefined;
}

async function endpointServicesOf(context: Context, cluster: HostedCluster): Promise<AwsEndpointService[]> {
  const namespace = cluster.spec.platform.aws && ownNamespace(context, cluster);
  return namespace ? context.client.list(awsEndpointServices, { namespace, signal: context.signal }) : [];
}

/** Names the objects whose controllers still need the cluster's roles. */
export async function cloudUsers(context: Context, cluster: HostedCluster): Promise<string[]> {
  const objects = [
    ...poolsOf(context.caches, cluster.metadata),
    ...(await endpointServicesOf(context, cluster)),
  ];
  return objects.map(({ kind, metadata }) => `${kind} ${metadata.name}`).toSorted();
}

/** Takes one step, and returns a sentence for each thing that is left. */
export async function leaveCloud(context: Context, cluster: HostedCluster): Promise<string[]> {
  const { caches, client, signal } = context;
  if (sharesCloud(cluster)) await letGo(context, cluster);
  const services = await endpointServicesOf(context, cluster);
  for (const { metadata } of services) {
    if (!metadata.deletionTimestamp)
      await client.delete(awsEndpointServices, metadata, { uid: metadata.uid, signal });
  }
  const namespace = ownNamespace(context, cluster);
  if (namespace && isAbandoning(cluster)) {
    await abandon(context, cluster, caches.machines.resource, caches.machines.list(namespace));
    await abandon(context, cluster, awsEndpointServices, services);
  }
  const left = services.map((service) => {
    const cause = service.status?.conditions?.find(({ status }) => status === 'False')?.message;
    return `Waiting for AWSEndpointService ${service.metadata.name}${cause ? `: ${cause}` : ''}.`;
  });
  if (cluster.metadata.finalizers?.some((each) => each.startsWith(cloudFinalizerPrefix)))
    left.push(findCondition(cluster, cloudCondition)?.message || 'Removing its resources from the cloud.');
  return left;
}

/** What a cluster that has moved away has in a cloud is its new management cluster's. */
async function letGo(context: Context, cluster: HostedCluster): Promise<void> {
  const { client, signal } = context;
  const namespace = ownNamespace(context, cluster);
  const kinds = [...(cluster.spec.platform.aws ? [awsEndpointServices] : []), ...clusterApiKinds(cluster)];
  if (namespace) await discardDetached(client, kinds, namespace, signal);
  for (const name of cluster.metadata.finalizers?.filter((each) => each.startsWith(cloudFinalizerPrefix)) ??
    [])
    await removeFinalizer(
      client,
      hostedClusters,
      (await client.get(hostedClusters, cluster.metadata, { signal })) ?? cluster,
      name,
      { signal },
    );
}

async function abandon(
  { client, events, signal }: Context,
  cluster: HostedCluster,
  resource: Resource,
  objects: KubeObject[],
): Promise<void> {
  for (const { metadata } of objects.filter((each) => each.metadata.deletionTimestamp)) {
    const message = `What ${resource.kind} ${metadata.name} has in the cloud is left there`;
    events.record(cluster, 'Warning', 'Abandoned', message);
    await client.patch(resource, metadata, { metadata: { finalizers: null } }, { signal });
  }
}
