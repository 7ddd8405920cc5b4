import type { Condition } from '../../api/conditions.ts';
import { columns } from '../terminal.ts';
import type { ClusterSummary, PoolSummary } from './summary.ts';

/** Conditions that only describe: neither status is a problem. */
const neutral = /^(Progressing|Updating.*|.*Enabled)$/;

export function clusterTable(clusters: ClusterSummary[]): string[] {
  return columns([
    ['NAMESPACE', 'NAME', 'PLATFORM', 'VERSION', 'STATE', 'NODES', 'MESSAGE'],
    ...clusters.map((cluster) => [
      cluster.namespace,
      cluster.name,
      cluster.platform,
      cluster.version ?? '-',
      stateOf(cluster),
      nodeCount(cluster.nodePools),
      cluster.message,
    ]),
  ]);
}

export function clusterDetails(cluster: ClusterSummary): string[] {
  const { components, nodePools } = cluster;
  const problems = [
    ...problemRows('cluster', cluster.conditions),
    ...nodePools.flatMap((pool) => problemRows(`pool ${pool.name}`, pool.conditions)),
  ];
  return [
    ...columns([
      ['Cluster:', `${cluster.namespace}/${cluster.name}`],
      ['State:', [stateOf(cluster), cluster.message].filter(Boolean).join(': ')],
      ['Platform:', cluster.platform],
      ['Release:', cluster.release],
      ['Version:', cluster.version ?? '-'],
      ['API server:', cluster.endpoint ?? '-'],
    ]),
    ...section(
      ['COMPONENT', 'READY', 'MESSAGE'],
      components.map(({ name, ready, message = '' }) => [name, ready ? 'yes' : 'no', message]),
    ),
    ...section(
      ['NODE POOL', 'NODES', 'VERSION'],
      nodePools.map((pool) => [pool.name, nodeCount([pool]), pool.version ?? '-']),
    ),
    ...section(['PROBLEM', 'OF', 'MESSAGE'], problems),
  ];
}

function section(heading: string[], rows: string[][]): string[] {
  return rows.length > 0 ? ['', ...columns([heading, ...rows])] : [];
}

function stateOf({ deleting, available }: ClusterSummary): string {
  if (deleting) return 'Deleting';
  return available ? 'Available' : 'Unavailable';
}

function nodeCount(pools: PoolSummary[]): string {
  const total = (field: 'replicas' | 'readyReplicas'): number =>
    pools.reduce((sum, pool) => sum + pool[field], 0);
  return `${total('readyReplicas')}/${total('replicas')}`;
}

function problemRows(owner: string, conditions: Condition[]): string[][] {
  return conditions
    .filter(({ type, status }) => !neutral.test(type) && status === (type === 'Degraded' ? 'True' : 'False'))
    .map(({ type, status, reason, message }) => [`${type}=${status}`, owner, message || reason]);
}
