import { findCondition } from '../api/conditions.ts';
import type { HostedCluster } from '../api/hosted-cluster.ts';
import type { NodePool } from '../api/node-pool.ts';
import { isStopped } from '../api/sleep.ts';
import { type ClusterSummary, nodeTotals, summarise } from '../cli/status/summary.ts';
import { versionOf } from '../cli/status/text.ts';
import { isProblem } from '../diagnosis/findings.ts';
import { keyOf } from '../kube/keys.ts';
import { plainWords, withoutFollowers } from './plain-words.ts';
import type { ClusterRow, Health } from './protocol.ts';

export function clusterRow(cluster: HostedCluster, pools: NodePool[]): ClusterRow {
  const summary = summarise(cluster, pools);
  const { namespace, name, platform } = summary;
  const nodes = nodeTotals(summary);
  const [state, health] = standing(summary, cluster);
  const problem = summary.conditions.find(isProblem);
  return {
    key: keyOf(cluster.metadata),
    namespace,
    name,
    platform,
    version: versionOf(summary).replace('->', ' → '),
    state,
    health,
    message: withoutFollowers(
      summary.message || (problem ? problem.message || plainWords(problem) : ''),
    ).slice(0, 300),
    readyNodes: nodes.ready,
    wantedNodes: nodes.wanted,
    created: cluster.metadata.creationTimestamp ?? '',
  };
}

/** A new cluster is not Available either, which is trouble only once its status names an obstacle. */
const onItsWay =
  /^((^|; )[\w-]+: (starting|not created yet|waiting for [\w -]+))+$|^(Waiting|Checking|Reading)/;

function standing(summary: ClusterSummary, cluster: HostedCluster): [string, Health] {
  const { deleting, asleep, available, degraded, paused, progressing, version } = summary;
  // The summary takes a condition about an earlier spec for none, which would flash red at each edit.
  const { status, reason = '', message = 'Waiting' } = findCondition(cluster, 'Available') ?? {};
  if (deleting) return ['Deleting', 'busy'];
  if (reason === 'Detached') return ['Moved away', 'resting'];
  if (asleep) return ['Asleep', 'resting'];
  if (degraded) return [available ? 'Degraded' : 'Unavailable', 'trouble'];
  if (cluster.status?.state?.run)
    return [isStopped(cluster.status.state) ? 'Falling asleep' : 'Waking up', 'busy'];
  if (['Restoring', 'Leaving'].includes(reason)) return [reason, 'busy'];
  if (status !== 'True')
    return !version && onItsWay.test(message) ? ['Starting', 'busy'] : ['Unavailable', 'trouble'];
  if (paused) return ['Paused', 'resting'];
  return progressing || !available ? ['Updating', 'busy'] : ['Available', 'well'];
}
