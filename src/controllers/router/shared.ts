import type { HostedCluster } from '../../api/hosted-cluster.ts';
import type { HostedControlPlane } from '../../api/hosted-control-plane.ts';
import { labels, sharedRouterNamespace } from '../../api/names.ts';
import { routerAdminSecret } from '../../control-plane/components/router.ts';
import { publicationOf } from '../../control-plane/control-plane.ts';
import { formerBackends, sharedBackends } from '../../control-plane/router-backends.ts';
import { sharedRouterObjects } from '../../control-plane/shared-router.ts';
import { operatorLabels } from '../../install/operator.ts';
import { manifest, namespaces, type Service } from '../../kube/resources.ts';
import { locationsOf } from '../../release/image-rewriting.ts';
import { defaultRelease, resolveRelease } from '../../release/releases.ts';
import { tableOf, type Table } from '../../router/table.ts';
import { appliedCaches, type Caches } from '../caches.ts';
import type { Context } from '../context.ts';
import { controlPlaneIn, secretsIn, seniority } from '../lookup.ts';
import { managementOf } from '../rendering-input.ts';

function isBehind(object: HostedControlPlane | HostedCluster | undefined): boolean {
  return object?.status?.state?.router === 'Shared';
}

/** Runs the shared router while it is asked for or any cluster is behind it. Returns its whole table. */
export async function keepSharedRouter(context: Context): Promise<Table> {
  const { applier, caches, client, registryOverrides = [], signal } = context;
  const members = caches.controlPlanes
    .list()
    .filter(
      (object) => isBehind(object) && controlPlaneIn(caches, object.metadata.namespace ?? '') === object,
    )
    // Should two have one name after all, the older keeps it.
    .toSorted((a, b) => seniority(a).localeCompare(seniority(b)));
  const cached = caches.namespaces.get({ name: sharedRouterNamespace });
  if (cached?.metadata.labels?.[labels.clusterID])
    throw new Error(`the namespace ${sharedRouterNamespace} is a hosted cluster's`);
  if (cached?.metadata.deletionTimestamp) return [];
  // A HostedCluster's record outlasts a HostedControlPlane that was deleted by mistake.
  if (!context.sharedRouter && members.length === 0 && !caches.clusters.list().some(isBehind)) {
    if (cached) await client.delete(namespaces, cached.metadata, { uid: cached.metadata.uid, signal });
    return [];
  }

  const namespace = manifest(namespaces, {
    metadata: {
      name: sharedRouterNamespace,
      labels: { ...operatorLabels, 'pod-security.kubernetes.io/enforce': 'restricted' },
    },
  });
  // Only a create fails if the name is someone else's.
  if (!cached) caches.namespaces.observe(await client.create(namespaces, namespace, { signal }));
  const servicesOf =
    ({ metadata: { namespace } }: HostedControlPlane) =>
    (name: string): Service | undefined =>
      caches.services.get({ namespace, name });
  const table = tableOf([
    ...members.flatMap((object) => sharedBackends(publicationOf(object), servicesOf(object))),
    ...members.flatMap((object) =>
      formerBackends(publicationOf(object), object.spec.adoption?.apiServerNames ?? [], servicesOf(object)),
    ),
  ]);
  const objects = sharedRouterObjects({
    image: locationsOf(resolveRelease(defaultRelease).images.haproxy, { registryOverrides })[0],
    management: managementOf(context),
    admin: await routerAdminSecret(secretsIn(caches, sharedRouterNamespace)),
    table,
  });
  for (const object of [namespace, ...objects]) await applier.apply(object, signal);
  return table;
}

export function onSharedRouterChange(caches: Caches, handle: () => void): void {
  for (const cache of appliedCaches(caches))
    cache.onLaterChange(
      ({ metadata }) => (metadata.namespace ?? metadata.name) === sharedRouterNamespace && handle(),
    );
  for (const cache of [caches.services, caches.namespaces]) {
    cache.onLaterChange(
      ({ metadata }) =>
        caches.controlPlanes.list(metadata.namespace ?? metadata.name).some(isBehind) && handle(),
    );
  }
  caches.clusters.onChange((cluster, _, deleted) => deleted && isBehind(cluster) && handle());
  caches.controlPlanes.onChange((object, previous, deleted) => {
    const relevant = (each: HostedControlPlane | undefined): unknown =>
      isBehind(each) && each?.metadata.generation;
    if (deleted ? isBehind(object) : relevant(object) !== relevant(previous)) handle();
  });
}
