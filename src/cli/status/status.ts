import { hostedClusters } from '../../api/hosted-cluster.ts';
import { nodePools, poolsByCluster } from '../../api/node-pool.ts';
import { diagnose } from '../../diagnosis/diagnose.ts';
import { listing, readScene } from '../../diagnosis/scene.ts';
import { keyOf } from '../../kube/keys.ts';
import { exitCodes } from '../exit-codes.ts';
import { type Management, requireCluster, requireInstalled, withManagement } from '../management-cluster.ts';
import { print, printData } from '../terminal.ts';
import type { StatusFlags } from './options.ts';
import { type ClusterSummary, summarise } from './summary.ts';
import { clusterDetails, clusterTable } from './text.ts';

export async function status(flags: StatusFlags): Promise<void> {
  const isWell = await withManagement(flags, async (management) => {
    await requireInstalled(management);
    return flags.name === undefined
      ? listClusters(management, flags)
      : showCluster(management, flags.name, flags);
  });
  if (!isWell && flags.detailedExitCodes) process.exitCode = exitCodes.unhealthy[0];
}

async function showCluster(
  management: Management,
  name: string,
  { namespace, output }: StatusFlags,
): Promise<boolean> {
  const cluster = await requireCluster(management, { name, namespace });
  const scene = await readScene(cluster, listing(management.client, management.signal));
  const [summary, causes] = [summarise(cluster, scene.pools), diagnose(scene)];
  if (output === 'text') print(clusterDetails(summary, scene, causes).join('\n'));
  else await printData({ ...summary, causes }, output);
  return isHealthy(summary) && causes.length === 0;
}

async function listClusters({ client, signal }: Management, flags: StatusFlags): Promise<boolean> {
  const namespace = flags.allNamespaces ? undefined : flags.namespace;
  const pools = poolsByCluster(await client.list(nodePools, { namespace, signal }));
  const clusters = await client.list(hostedClusters, { namespace, signal });
  const summaries = clusters.map((cluster) => summarise(cluster, pools.get(keyOf(cluster.metadata)) ?? []));
  if (flags.output !== 'text') await printData(summaries, flags.output);
  else if (summaries.length > 0) print(clusterTable(summaries).join('\n'));
  else print(`There are no hosted clusters${namespace ? ` in the namespace ${namespace}` : ''}.`);
  return summaries.every(isHealthy);
}

function isHealthy({ available, asleep, degraded }: ClusterSummary): boolean {
  return (available || asleep) && !degraded;
}
