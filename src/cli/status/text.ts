import type { Condition } from '../../api/conditions.ts';
import type { Cause } from '../../diagnosis/cause.ts';
import { isNote, isProblem } from '../../diagnosis/findings.ts';
import type { Scene } from '../../diagnosis/scene.ts';
import { columns } from '../terminal.ts';
import { clusterTree } from './cluster-tree.ts';
import { type ClusterSummary, nodeTotals } from './summary.ts';

export function clusterTable(clusters: ClusterSummary[]): string[] {
  return columns([
    ['NAMESPACE', 'NAME', 'PLATFORM', 'VERSION', 'STATE', 'NODES', 'MESSAGE'],
    ...clusters.map((cluster) => [
      cluster.namespace,
      cluster.name,
      cluster.platform,
      versionOf(cluster),
      stateOf(cluster),
      nodeCount(cluster),
      cluster.message || problemTypes(cluster),
    ]),
  ]);
}

export function clusterDetails(cluster: ClusterSummary, scene: Scene, causes: Cause[]): string[] {
  const { nodePools, lastBackup } = cluster;
  const rowsWhere = (wanted: (condition: Condition) => boolean): string[][] => [
    ...conditionRows('cluster', cluster.conditions.filter(wanted)),
    ...nodePools.flatMap((pool) => conditionRows(`pool ${pool.name}`, pool.conditions.filter(wanted))),
  ];
  return [
    ...columns([
      ['Cluster:', `${cluster.namespace}/${cluster.name}`],
      ['State:', [stateOf(cluster), cluster.message].filter(Boolean).join(': ')],
      ['Platform:', cluster.platform],
      ['Release:', cluster.release],
      ['Version:', versionOf(cluster)],
      ['API server:', cluster.endpoint ?? '-'],
      ...(lastBackup ? [['Last backup:', `${lastBackup.time}, ${lastBackup.location}`]] : []),
    ]),
    '',
    ...clusterTree(cluster, scene),
    ...section(['PROBLEM', 'OF', 'MESSAGE'], rowsWhere(isProblem)),
    ...section(['NOTE', 'OF', 'MESSAGE'], rowsWhere(isNote)),
    ...causes.flatMap(({ object, problem, next }) => [
      '',
      ...columns([
        ['Root cause:', object],
        ['', problem],
        ['Next step:', next],
      ]),
    ]),
  ];
}

function section(heading: string[], rows: string[][]): string[] {
  return rows.length > 0 ? ['', ...columns([heading, ...rows])] : [];
}

function stateOf({ deleting, asleep, available, degraded, paused, progressing }: ClusterSummary): string {
  if (deleting) return 'Deleting';
  const further = available ? [degraded && 'Degraded', progressing && 'Progressing'] : [];
  return [available ? 'Available' : asleep ? 'Asleep' : 'Unavailable', ...further, paused && 'Paused']
    .filter(Boolean)
    .join(',');
}

/** For a table row, which has no room for their messages. */
function problemTypes({ conditions }: ClusterSummary): string {
  return conditions
    .filter((condition) => isProblem(condition) && condition.type !== 'Degraded')
    .map(({ type, status }) => `${type}=${status}`)
    .join(', ');
}

export function versionOf({ version, upgradingTo }: ClusterSummary): string {
  return upgradingTo ? `${version}->${upgradingTo}` : (version ?? '-');
}

function nodeCount(cluster: ClusterSummary): string {
  const { ready, wanted } = nodeTotals(cluster);
  return `${ready}/${wanted}`;
}

function conditionRows(owner: string, conditions: Condition[]): string[][] {
  return conditions.map(({ type, status, reason, message }) => [
    `${type}=${status}`,
    owner,
    message || reason,
  ]);
}
