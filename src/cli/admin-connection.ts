import type { HostedCluster } from '../api/hosted-cluster.ts';
import type { Connection } from '../kube/connection.ts';
import { messageOf } from '../kube/errors.ts';
import { keyOf } from '../kube/keys.ts';
import { parseInlineKubeconfig } from '../kube/kubeconfig.ts';
import { secrets } from '../kube/resources.ts';
import { secretValue } from '../kube/secret-data.ts';
import { availabilityStep } from './cluster-steps.ts';
import type { Management } from './management-cluster.ts';

/** The administrator's way into a hosted cluster, with the name that it has in a kubeconfig. */
export type AdminConnection = Connection & { name: string; ca: string };

// The Secret is parsed and not passed on, so that whoever can write it cannot make kubectl run a command.
export async function adminConnection(
  { client, signal }: Management,
  cluster: HostedCluster,
): Promise<AdminConnection> {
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
