// Keeps what a cluster refers to on another management cluster. Several deployments may share one copy, as they share
// its original, so each puts a label on it and the last to leave deletes it.
import type { HypershiftDeployment } from '../../api/hypershift-deployment.ts';
import { group } from '../../api/names.ts';
import { contentHash } from '../../kube/content-hash.ts';
import type { Informer } from '../../kube/informer.ts';
import { keyOf } from '../../kube/keys.ts';
import { mergePatch } from '../../kube/merge-patch.ts';
import type { KubeObject } from '../../kube/resources.ts';
import { type Needed, neededBy } from '../../platforms/references.ts';
import { infraIDOf, takenMessage } from './marks.ts';
import type { Wanted } from './plan.ts';
import type { Site } from './sites.ts';

type Values = Record<string, string>;
type Holder = KubeObject & { data?: Values; binaryData?: Values };

const userPrefix = `${group}/used-by-`;
/** The UID of the original, which tells it from one of the same name in another namespace or cluster. */
const originAnnotation = `${group}/copy-of`;

function userLabel(deployment: HypershiftDeployment): string {
  return userPrefix + contentHash([keyOf(deployment.metadata), infraIDOf(deployment)]);
}

/** Returns what could not be copied, and why. A copy whose original has gone stays as it is. */
export async function keepCopies(
  deployment: HypershiftDeployment,
  wanted: Wanted,
  { home, site, signal }: { home: Site; site: Site; signal: AbortSignal },
): Promise<{ missing: string[]; conflicts: string[] }> {
  const label = userLabel(deployment);
  const { aescbc } = wanted.cluster.spec.secretEncryption ?? {};
  const found = { missing: new Array<string>(), conflicts: new Array<string>() };
  for (const { kind, name } of neededBy(wanted)) {
    const cache: Informer<Holder> = site.cacheOf(kind);
    const original: Holder | undefined = home.cacheOf(kind).get(home.ref(name));
    const live = cache.get(site.ref(name));
    const isMine = live?.metadata.labels?.[label] !== undefined;
    if (!original) {
      const isMadeThere = kind === 'Secret' && aescbc?.generateActiveKey && aescbc.activeKey.name === name;
      if (isMine || (!live && !isMadeThere))
        found.missing.push(
          `${kind} ${keyOf(home.ref(name))} does not exist, so it cannot be copied to the hosting cluster.`,
        );
      continue;
    }
    if (live && !isMine && live.metadata.annotations?.[originAnnotation] !== original.metadata.uid) {
      found.conflicts.push(`On the hosting cluster, ${takenMessage(live)}`);
      continue;
    }

    const { apiVersion, data, binaryData } = original;
    const metadata = {
      ...(live?.metadata ?? site.ref(name)),
      labels: { ...live?.metadata.labels, [label]: '' },
      annotations: { ...live?.metadata.annotations, [originAnnotation]: original.metadata.uid ?? '' },
    };
    const copy = { ...live, apiVersion, kind, metadata, data, binaryData };
    if (live) await change(site, cache, live, mergePatch(live, copy), signal);
    else cache.observe(await site.client.create(cache.resource, copy, { signal }));
  }
  return found;
}

/** Gives up every copy that is not in `kept`. */
export async function releaseCopies(
  deployment: HypershiftDeployment,
  site: Site,
  kept: Needed[],
  signal: AbortSignal,
): Promise<void> {
  const label = userLabel(deployment);
  const caches: Informer<Holder>[] = [site.secrets, site.configMaps];
  for (const cache of caches) {
    for (const live of cache.list()) {
      const { name, uid, labels = {} } = live.metadata;
      if (!(label in labels) || kept.some((each) => each.kind === live.kind && each.name === name)) continue;
      if (Object.keys(labels).some((key) => key !== label && key.startsWith(userPrefix)))
        await change(site, cache, live, { metadata: { labels: { [label]: null } } }, signal);
      else await site.client.delete(cache.resource, live.metadata, { uid, signal });
    }
  }
}

/** Only if it is still as it was seen, since another deployment may have come or gone. */
async function change(
  { client }: Site,
  cache: Informer<Holder>,
  live: Holder,
  patch: { metadata?: object } | undefined,
  signal: AbortSignal,
): Promise<void> {
  if (!patch) return;
  const metadata = { ...patch.metadata, resourceVersion: live.metadata.resourceVersion };
  cache.observe(await client.patch(cache.resource, live.metadata, { ...patch, metadata }, { signal }));
}
