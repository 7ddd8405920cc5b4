// The hosted cluster is read by port-forward: its published address may be private, or the very thing that is broken.
import { isStopped } from '../../api/sleep.ts';
import { publishedServices } from '../../control-plane/publishing.ts';
import type { Scene } from '../../diagnosis/scene.ts';
import { Client } from '../../kube/client.ts';
import { messageOf } from '../../kube/errors.ts';
import { forwardingConnector, type PodPort } from '../../kube/forwarding-connector.ts';
import { isServing } from '../../kube/readiness.ts';
import {
  certificateSigningRequests,
  daemonSets,
  deployments,
  events,
  type KubeObject,
  nodes,
} from '../../kube/resources.ts';
import { adminConnection } from '../admin-connection.ts';
import type { Management } from '../management-cluster.ts';
import { Collector } from './collector.ts';

const apiServer = publishedServices.APIServer;

/** Returns its failures. */
export async function collectGuest(
  management: Management,
  { cluster, pods = [] }: Scene,
  folder: string,
  scrub: (text: string) => string,
): Promise<string[]> {
  if (isStopped(cluster.status?.state)) return ['the hosted cluster is asleep, and was not woken'];
  const [target] = pods.filter(isServing).flatMap(({ metadata, spec }): PodPort[] => {
    const port = spec?.containers.find(({ name }) => name === apiServer.component)?.ports?.[0]?.containerPort;
    return port ? [{ pod: metadata, port }] : [];
  });
  if (!target) return ["none of the hosted cluster's API servers is ready"];

  const { signal } = management;
  let refusal: unknown;
  let client: Client | undefined;
  try {
    const dialler = await forwardingConnector(
      { client: management.client, locate: () => target, onFailure: (error) => (refusal = error) },
      signal,
    );
    const connection = { ...(await adminConnection(management, cluster)), tlsServerName: apiServer.name };
    client = new Client(connection, { timeoutMs: 15_000, dialler });
    await client.request({ path: '/version', signal });
    const collector = new Collector({ client, signal }, folder, scrub);
    const system = { namespace: 'kube-system' };
    for (const resource of [nodes, certificateSigningRequests])
      await collector.objects<KubeObject>(resource, {});
    for (const resource of [daemonSets, deployments, events])
      await collector.objects<KubeObject>(resource, system);
    await collector.podsWithLogs(system);
    return collector.failures;
  } catch (error) {
    signal.throwIfAborted();
    return [messageOf(refusal ?? error)];
  } finally {
    client?.close();
  }
}
