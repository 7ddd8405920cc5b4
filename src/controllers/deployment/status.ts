// What a deployment says about its cluster and pools.
import { findCondition, isTrue, no, unknown, type Verdict, yes } from '../../api/conditions.ts';
import type { HostedCluster } from '../../api/hosted-cluster.ts';
import type { HypershiftDeployment } from '../../api/hypershift-deployment.ts';
import type { NodePool } from '../../api/node-pool.ts';
import { handDownChecks } from '../hosted-cluster/checks.ts';
import { settingsApplied } from '../verdicts.ts';
import { belongsTo } from './marks.ts';
import { unappliedSettings } from './plan.ts';
import type { Site } from './sites.ts';

export const clusterCondition = 'HostedClusterAvailable';
const progressCondition = 'HostedClusterProgress';
const poolCondition = 'NodePool';

/** The deployment's own objects. */
export interface Observed {
  cluster: HostedCluster | undefined;
  pools: NodePool[];
}

export function observe(deployment: HypershiftDeployment, site: Site): Observed {
  const cluster = site.clusters.get(site.ref(deployment.metadata.name));
  return {
    cluster: cluster && belongsTo(deployment, cluster) ? cluster : undefined,
    pools: site.pools
      .list()
      .filter((pool) => belongsTo(deployment, pool))
      .toSorted((a, b) => (a.metadata.name < b.metadata.name ? -1 : 1)),
  };
}

/** The conditions that mirror the cluster and its pools, all with one verdict. */
export function mirrorsAs(verdict: (type: string) => Verdict): Verdict[] {
  return [clusterCondition, progressCondition, poolCondition].map(verdict);
}

export function mirrored({ cluster, pools }: Observed): Verdict[] {
  if (!cluster) return mirrorsAs((type) => no(type, 'NotFound', 'The HostedCluster has not been made.'));
  const silent = 'The operator has not yet reported on the HostedCluster.';
  const available = findCondition(cluster, 'Available') ?? unknown('', 'StatusUnknown', silent);
  const [latest] = cluster.status?.version?.history ?? [];
  const progress = latest
    ? (latest.state === 'Completed' ? yes : no)(progressCondition, latest.state, `Release ${latest.image}.`)
    : no(progressCondition, 'Waiting', 'No release has started.');
  const unready = pools
    .filter((pool) => !isTrue(pool, 'Ready'))
    .map(
      (pool) =>
        `NodePool ${pool.metadata.name}: ${findCondition(pool, 'Ready')?.message || 'not yet reported on'}`,
    );
  return [
    { ...available, type: clusterCondition },
    progress,
    unready.length > 0
      ? no(poolCondition, 'NodePoolsNotReady', unready.join('; '))
      : yes(poolCondition, 'NodePoolsProvisioned'),
  ];
}

/** A cluster goes on running when an edit is invalid, so `Available` alone would not show that. */
export function clusterValidity({ cluster }: Observed): Verdict {
  const failed = handDownChecks
    .map((type) => findCondition(cluster, type))
    .find((each) => each?.status === 'False');
  return failed
    ? no('ValidConfiguration', failed.reason, `HostedCluster ${cluster?.metadata.name}: ${failed.message}`)
    : yes('ValidConfiguration');
}

export function allSettingsApplied(
  deployment: HypershiftDeployment,
  observed: Observed | undefined,
): Verdict {
  const own = settingsApplied(unappliedSettings(deployment));
  const others = [observed?.cluster ?? [], observed?.pools ?? []].flat().flatMap((object) => {
    const { status, message } = findCondition(object, own.type) ?? {};
    return status === 'False' ? `${object.kind} ${object.metadata.name}: ${message}` : [];
  });
  if (others.length === 0) return own;
  return no(own.type, 'UnsupportedSettings', [own.message, ...others].filter(Boolean).join('. '));
}

/** Of two verdicts of one type, the later counts. */
export function latestOf(verdicts: Verdict[]): Verdict[] {
  return [...new Map(verdicts.map((verdict) => [verdict.type, verdict])).values()];
}
