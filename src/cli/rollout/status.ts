import { findCondition } from '../../api/conditions.ts';
import { standings, upToDate } from '../../api/fleet.ts';
import { type HostedCluster, hostedClusters } from '../../api/hosted-cluster.ts';
import { keyOf } from '../../kube/keys.ts';
import type { ConnectionFlags, OutputFormat } from '../flags.ts';
import { withManagement } from '../management-cluster.ts';
import { columns, print, printData } from '../terminal.ts';
import { isPaused } from './switch.ts';

interface Row {
  cluster: string;
  state: string;
  /** What the cluster says is wrong with it, or is under way. */
  detail: string;
}

export function rolloutStatus(flags: ConnectionFlags & { output: OutputFormat }): Promise<void> {
  return withManagement(flags, async (management) => {
    const paused = await isPaused(management);
    const clusters = (await management.client.list(hostedClusters, { signal: management.signal })).flatMap(
      rowOf,
    );
    if (flags.output !== 'text') await printData({ paused, clusters }, flags.output);
    else print(describe(clusters, paused).join('\n'));

    const failed = clusters.filter(({ state }) => state === standings.failed).map(({ cluster }) => cluster);
    if (failed.length > 0) {
      throw new Error(
        `the rollout has stopped at ${failed.join(', ')}. Mend that, install another operator, or run: hypershift rollout resume --skip-failed`,
      );
    }
  });
}

/** A cluster that has no control plane yet is no part of a rollout. */
function rowOf(cluster: HostedCluster): Row[] {
  const standing = findCondition(cluster, upToDate);
  if (!standing) return [];
  const telling = [
    ['Degraded', 'True'],
    ['Progressing', 'True'],
    ['Available', 'False'],
    ['Progressing', 'False'],
  ].map(([type = '', status]) => {
    const condition = findCondition(cluster, type);
    return condition?.status === status ? condition?.message : undefined;
  });
  return [{ cluster: keyOf(cluster.metadata), state: standing.reason, detail: telling.find(Boolean) ?? '' }];
}

function describe(rows: Row[], paused: boolean): string[] {
  const behind = rows.filter(({ state }) => state !== standings.current);
  const summary = `${rows.length - behind.length} of ${rows.length} clusters are on the running operator.`;
  const table = behind.map(({ cluster, state, detail }) => [cluster, state, detail]);
  return [
    paused ? `${summary} The rollout is paused.` : summary,
    ...(behind.length > 0 ? ['', ...columns([['CLUSTER', 'STATE', 'DETAIL'], ...table])] : []),
  ];
}
