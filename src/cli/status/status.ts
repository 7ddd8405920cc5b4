import { hostedClusters } from '../../api/hosted-cluster.ts';
import { nodePools } from '../../api/node-pool.ts';
import { requireCluster, requireInstalled, withManagement } from '../management-cluster.ts';
import { print, printJson } from '../terminal.ts';
import type { StatusFlags } from './options.ts';
import { summarise } from './summary.ts';
import { clusterDetails, clusterTable } from './text.ts';

export async function status(flags: StatusFlags): Promise<void> {
  const { name, output } = flags;
  const namespace = flags.allNamespaces ? undefined : flags.namespace;
  return withManagement(flags, async (management) => {
    const { client, signal } = management;
    await requireInstalled(management);
    const pools = await client.list(nodePools, { namespace, signal });

    if (name !== undefined) {
      const summary = summarise(await requireCluster(management, { name, namespace }), pools);
      return output === 'json' ? printJson(summary) : print(clusterDetails(summary).join('\n'));
    }
    const clusters = await client.list(hostedClusters, { namespace, signal });
    const summaries = clusters.map((cluster) => summarise(cluster, pools));
    if (output === 'json') return printJson(summaries);
    if (summaries.length > 0) return print(clusterTable(summaries).join('\n'));
    return print(`There are no hosted clusters${namespace ? ` in the namespace ${namespace}` : ''}.`);
  });
}
