import { hostedClusters } from '../../api/hosted-cluster.ts';
import { controlPlaneNamespace } from '../../api/names.ts';
import { publishedServices } from '../../control-plane/publishing.ts';
import { messageOf } from '../../kube/errors.ts';
import { renderKubeconfig } from '../../kube/kubeconfig.ts';
import { type AdminConnection, adminConnection } from '../admin-connection.ts';
import { requireFlags } from '../flags.ts';
import { type Management, requireCluster, requireInstalled, withManagement } from '../management-cluster.ts';
import { note, warn } from '../terminal.ts';
import type { KubeconfigFlags } from './options.ts';

export async function createKubeconfig(flags: KubeconfigFlags, allNamespaces: boolean): Promise<void> {
  const { name, namespace } = flags;
  if (flags.portForward) requireFlags('--port-forward', { '--name': name });
  const entries = await withManagement(flags, async (management) => {
    await requireInstalled(management);
    if (name === undefined) return allEntries(management, allNamespaces ? undefined : namespace);
    return [await adminConnection(management, await requireCluster(management, { name, namespace }))];
  });
  if (!flags.portForward) return void process.stdout.write(renderKubeconfig(entries));
  const { name: service, port } = publishedServices.APIServer;
  process.stdout.write(
    renderKubeconfig(entries.map((entry) => ({ ...entry, server: 'https://localhost:6443' }))),
  );
  note(
    `It works while this runs: kubectl port-forward -n ${controlPlaneNamespace({ namespace, name: name ?? '' })} service/${service} 6443:${port}`,
  );
}

async function allEntries(management: Management, namespace: string | undefined): Promise<AdminConnection[]> {
  const { client, signal } = management;
  const entries: AdminConnection[] = [];
  for (const cluster of await client.list(hostedClusters, { namespace, signal })) {
    try {
      entries.push(await adminConnection(management, cluster));
    } catch (error) {
      signal.throwIfAborted();
      warn(`left out: ${messageOf(error)}`);
    }
  }
  if (entries.length > 0) return entries;
  throw new Error('no hosted cluster has a kubeconfig. List them with: hypershift status --all-namespaces');
}
