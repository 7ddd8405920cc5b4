// Makes the HostedCluster, its pools and what they refer to match a plan, and brings the credentials back.
import { no, type Verdict, yes } from '../../api/conditions.ts';
import type { HostedCluster } from '../../api/hosted-cluster.ts';
import type { HypershiftDeployment } from '../../api/hypershift-deployment.ts';
import { adminKubeconfigName, customKubeconfigName, kubeadminPasswordName } from '../../api/names.ts';
import type { Cache } from '../../kube/applier.ts';
import { isApiError, messageOf } from '../../kube/errors.ts';
import { type KubeObject, manifest, namespaces, secrets } from '../../kube/resources.ts';
import { neededBy } from '../../platforms/references.ts';
import { keepCopies, releaseCopies } from './copies.ts';
import { belongsTo, marked, takenMessage } from './marks.ts';
import type { Wanted } from './plan.ts';
import type { Site } from './sites.ts';

export const appliedCondition = 'Applied';

/** Unless the cluster runs on another management cluster, `site` is `home`. */
export interface Places {
  home: Site;
  site: Site;
  signal: AbortSignal;
}

const credentials = [
  ['kubeconfig', adminKubeconfigName],
  ['customKubeconfig', customKubeconfigName],
  ['kubeadminPassword', kubeadminPasswordName],
] as const;

/** What stands under the names that the deployment needs, and is somebody else's. */
export function conflictsOf(
  deployment: HypershiftDeployment,
  { cluster, pools }: Wanted,
  supplied: KubeObject[],
  { home, site }: Places,
): string[] {
  const brought = site === home ? [] : [home.ref(adminKubeconfigName(cluster.metadata.name))];
  return [
    site.clusters.get(cluster.metadata),
    ...pools.map(({ metadata }) => site.pools.get(metadata)),
    ...supplied.map(({ kind, metadata }) => home.cacheOf(kind).get(metadata)),
    ...brought.map((ref) => home.secrets.get(ref)),
  ].flatMap((live) => (live && !belongsTo(deployment, live) ? takenMessage(live) : []));
}

export async function place(
  deployment: HypershiftDeployment,
  wanted: Wanted,
  supplied: KubeObject[],
  places: Places,
): Promise<Verdict> {
  const { home, site, signal } = places;
  const { cluster, pools } = wanted;
  const live = site.clusters.get(cluster.metadata);
  if (live?.metadata.deletionTimestamp)
    return no(appliedCondition, 'Waiting', 'The HostedCluster is being deleted, and will then be made anew.');

  for (const object of supplied) await home.applier.apply(object, signal);
  const troubles: string[] = [];
  if (site !== home) {
    if (!live) await ensureNamespace(deployment, site, signal);
    const { missing, conflicts } = await keepCopies(deployment, wanted, places);
    if (conflicts.length > 0) return no(appliedCondition, 'Conflict', conflicts.join(' '));
    troubles.push(...missing);
  }

  const refusal = await applyOwn(deployment, site, site.clusters, cluster, signal);
  if (refusal) return no(appliedCondition, 'MisConfigured', refusal);
  const refusals: string[] = [];
  for (const pool of pools) refusals.push((await applyOwn(deployment, site, site.pools, pool, signal)) ?? '');
  troubles.push(...refusals.filter(Boolean));
  await deleteOwn(deployment, site, [site.pools], signal, pools);

  // A pool whose change was refused may still need what it referred to.
  if (!refusals.some(Boolean) && site !== home)
    await releaseCopies(deployment, site, neededBy(wanted), signal);
  const brought = credentials.map(([, nameOf]) =>
    manifest(secrets, { metadata: home.ref(nameOf(cluster.metadata.name)) }),
  );
  // What the provider Secret no longer gives stays for as long as the spec names it.
  const named = neededBy(wanted).flatMap(({ kind, name }) => home.cacheOf(kind).get(home.ref(name)) ?? []);
  await deleteOwn(deployment, home, [home.secrets, home.configMaps], signal, [
    ...supplied,
    ...brought,
    ...named,
  ]);
  return troubles.length > 0
    ? no(appliedCondition, 'MisConfigured', troubles.join(' '))
    : yes(appliedCondition);
}

/** Returns why the API server refuses the object, if it does. Sending it again would not help. */
async function applyOwn(
  deployment: HypershiftDeployment,
  { applier }: Site,
  cache: Cache,
  object: KubeObject,
  signal: AbortSignal,
): Promise<string | undefined> {
  const live = cache.get(object.metadata);
  if (live && !belongsTo(deployment, live)) return takenMessage(live);
  try {
    await applier.apply(object, signal);
    return undefined;
  } catch (error) {
    if (isApiError(error, 400) || isApiError(error, 422)) return `${messageOf(error)}.`;
    throw error;
  }
}

export async function deleteOwn(
  deployment: HypershiftDeployment,
  { client }: Site,
  caches: Cache[],
  signal: AbortSignal,
  kept: KubeObject[] = [],
): Promise<void> {
  for (const cache of caches) {
    for (const live of cache.list().filter((each) => belongsTo(deployment, each))) {
      const { name, uid, deletionTimestamp } = live.metadata;
      if (
        deletionTimestamp ||
        kept.some(({ kind, metadata }) => kind === live.kind && metadata.name === name)
      )
        continue;
      await client.delete(cache.resource, live.metadata, { uid, signal });
    }
  }
}

async function ensureNamespace(
  deployment: HypershiftDeployment,
  site: Site,
  signal: AbortSignal,
): Promise<void> {
  const ref = { name: site.namespace };
  try {
    if (await site.client.get(namespaces, ref, { signal })) return;
  } catch (error) {
    // Credentials that are confined to the namespace may not look at it.
    if (isApiError(error, 403)) return;
    throw error;
  }
  await site.client.create(namespaces, manifest(namespaces, { metadata: marked(deployment, ref) }), {
    signal,
  });
}

/** Under the names that they would have if the cluster ran here, whatever the other cluster calls them. */
export async function bringBack(
  deployment: HypershiftDeployment,
  cluster: HostedCluster | undefined,
  { home, site, signal }: Places,
): Promise<void> {
  for (const [field, nameOf] of credentials) {
    const ref = home.ref(nameOf(deployment.metadata.name));
    const live = home.secrets.get(ref);
    if (live && !belongsTo(deployment, live)) continue;
    const source = cluster?.status?.[field] && site.secrets.get(site.ref(ref.name));
    if (source)
      await home.applier.apply(
        manifest(secrets, { metadata: marked(deployment, ref), data: source.data }),
        signal,
      );
    else if (live) await home.client.delete(secrets, ref, { uid: live.metadata.uid, signal });
  }
}
