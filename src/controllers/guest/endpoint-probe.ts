import { findCondition, no, type Verdict, yes } from '../../api/conditions.ts';
import type { HostedControlPlane } from '../../api/hosted-control-plane.ts';
import { isStopped } from '../../api/sleep.ts';
import { kubeconfigKey, kubeconfigs } from '../../control-plane/credentials.ts';
import { isRestricted } from '../../control-plane/publishing.ts';
import { systemNamespace } from '../../guest/node-daemon.ts';
import { Client } from '../../kube/client.ts';
import type { Connector } from '../../kube/dialler.ts';
import { isApiError } from '../../kube/errors.ts';
import { parseInlineKubeconfig } from '../../kube/kubeconfig.ts';
import { microTime } from '../../kube/lease-lock.ts';
import { type Lease, leases, manifest, serviceAccounts } from '../../kube/resources.ts';
import { secretValue } from '../../kube/secret-data.ts';
import type { Caches } from '../caches.ts';
import type { Context } from '../context.ts';
import { controlPlaneIn } from '../lookup.ts';
import { apiService } from './api-service.ts';
import { briefly, guestConditions, waitingVerdict } from './conditions.ts';
import { guestRequestLimits } from './guests.ts';

/** Whether the API server is up and has answered our writes, so that a probe can mean that users' will work too. */
export function isSetUp(object: HostedControlPlane | undefined): boolean {
  // A probe would wake it.
  if (isStopped(object?.status?.state)) return false;
  return (findCondition(object, guestConditions.configured)?.status ?? 'Unknown') !== 'Unknown';
}

/** Does what a user would: takes the published kubeconfig, and opens a new connection with it. */
export async function probeEndpoint(
  { caches, dialler, pods, signal }: Context,
  object: HostedControlPlane,
): Promise<Verdict> {
  const { namespace = '' } = object.metadata;
  const type = guestConditions.reachable;
  const kubeconfig = secretValue(
    caches.secrets.get({ namespace, name: kubeconfigs.admin.secret }),
    kubeconfigKey,
  );
  if (!kubeconfig) return no(type, 'KubeconfigWaitingForCreate', 'Waiting for the kubeconfig');
  // Where the published address is closed to the operator, the same credentials are tried on the Service.
  const service = isRestricted(object.spec) ? apiService(caches, namespace) : undefined;
  const connection = { ...parseInlineKubeconfig(kubeconfig), ...service };
  const client = new Client(connection, {
    ...guestRequestLimits,
    dialler: whileSetUp(caches, namespace, service ? pods : dialler),
  });
  try {
    // Until the controller manager has made this account, a user's first pod would be refused.
    const account = await client.get(serviceAccounts, { namespace: 'default', name: 'default' }, { signal });
    if (!account) return no(type, 'WaitingForAvailable', 'Waiting for the default service account');
    // A real write, because an etcd that is out of space still reads, and passes its own probes.
    await client.apply(leases, probeLease(), { signal });
    return yes(type);
  } catch (error) {
    if (!isSetUp(controlPlaneIn(caches, namespace))) return waitingVerdict(type);
    const failure = `Cannot use the API server at ${connection.server} (${briefly(error)}).`;
    return isApiError(error)
      ? no(
          type,
          'RequestRefused',
          `${failure} It answers, so see its log: etcd may be full, or a webhook failing.`,
        )
      : no(
          type,
          'EndpointUnreachable',
          `${failure} It must lead to the management cluster, from the operator too.`,
        );
  } finally {
    client.close();
  }
}

/** A stopping API server asks its clients to come back in 5 s. By then the address may lead to the activator. */
function whileSetUp(caches: Caches, namespace: string, connector: Connector): Connector {
  return {
    connect(host, port) {
      if (!isSetUp(controlPlaneIn(caches, namespace))) throw new Error('it has stopped');
      return connector.connect(host, port);
    },
  };
}

function probeLease(): Lease {
  return manifest(leases, {
    metadata: { name: 'hypershift-probe', namespace: systemNamespace },
    spec: { renewTime: microTime() },
  });
}
