import { type HostedCluster, hostedClusters } from '../../api/hosted-cluster.ts';
import { controlPlaneNamespace } from '../../api/names.ts';
import { publishedServices } from '../../control-plane/publishing.ts';
import type { Connection } from '../../kube/connection.ts';
import { keyOf } from '../../kube/controller.ts';
import { messageOf } from '../../kube/errors.ts';
import { parseInlineKubeconfig, renderKubeconfig } from '../../kube/kubeconfig.ts';
import { secrets } from '../../kube/resources.ts';
import { secretValue } from '../../kube/secret-data.ts';
import { availabilityStep } from '../cluster-steps.ts';
import { requireFlags } from '../flags.ts';
import { type Management, requireCluster, requireInstalled, withManagement } from '../management-cluster.ts';
import { note, warn } from '../terminal.ts';
import type { KubeconfigFlags } from './options.ts';

type Entry = Connection & { name: string; ca: string };

export async function createKubeconfig(flags: KubeconfigFlags, allNamespaces: boolean): Promise<void> {
  const { name, namespace } = flags;
  if (flags.portForward) requireFlags('--port-forward', { '--name': name });
  const entries = await withManagement(flags, async (management) => {
    await requireInstalled(management);
    if (name === undefined) return allEntries(management, allNamespaces ? undefined : namespace);
    return [await entryOf(management, await requireCluster(management, { name, namespace }))];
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

async function allEntries(management: Management, namespace: string | undefined): Promise<Entry[]> {
  const { client, signal } = management;
  const entries: Entry[] = [];
  for (const cluster of await client.list(hostedClusters, { namespace, signal })) {
    try {
      entries.push(await entryOf(management, cluster));
    } catch (error) {
      signal.throwIfAborted();
      warn(`left out: ${messageOf(error)}`);
    }
  }
  if (entries.length > 0) return entries;
  throw new Error('no hosted cluster has a kubeconfig. List them with: hypershift status --all-namespaces');
}

// The Secret is parsed and not passed on, so that whoever can write it cannot make kubectl run a command.
export async function entryOf({ client, signal }: Management, cluster: HostedCluster): Promise<Entry> {
  const { name, namespace } = cluster.metadata;
  const secretName = cluster.status?.kubeconfig?.name;
  const secret = secretName
    ? await client.get(secrets, { name: secretName, namespace }, { signal })
    : undefined;
  const text = secretValue(secret, 'kubeconfig');
  if (text === undefined) {
    const { done, message } = availabilityStep(cluster);
    throw new Error(`${keyOf(cluster.metadata)} has no kubeconfig yet${done ? '' : `: ${message}`}`);
  }
  try {
    const { ca, ...connection } = parseInlineKubeconfig(text);
    if (ca === undefined) throw new Error('it has no certificate authority');
    return { ...connection, ca, name: `${namespace}-${name}` };
  } catch (error) {
    throw new Error(`Secret ${namespace}/${secretName} is not a usable kubeconfig: ${messageOf(error)}`, {
      cause: error,
    });
  }
}
