import type { Logger } from 'pino';
import { Client } from '../kube/client.ts';
import type { Connector } from '../kube/dialler.ts';
import { messageOf } from '../kube/errors.ts';
import { forwardingConnector, type PodPort } from '../kube/forwarding-connector.ts';
import { keyOf } from '../kube/keys.ts';
import { isFinished, isServing } from '../kube/readiness.ts';
import { pods } from '../kube/resources.ts';
import { selects } from '../kube/scheduling.ts';
import type { Endpoint } from '../kube/transport/sockets.ts';
import type { Caches } from './caches.ts';

/** Reaches the pods and Services of control planes through the management cluster's API server, for an operator outside it. */
export function portForwarder(
  { client, caches, log }: { client: Client; caches: Caches; log: Logger },
  signal: AbortSignal,
): Promise<Connector> {
  return forwardingConnector(
    {
      client,
      locate: (target) => podBehind(client, caches, target, signal),
      onFailure: (error) => log.debug(`a port-forward ended: ${messageOf(error)}`),
    },
    signal,
  );
}

async function podBehind(
  client: Client,
  caches: Caches,
  { host, port }: Endpoint,
  signal: AbortSignal,
): Promise<PodPort> {
  const addressed = caches.pods.list().find((pod) => pod.status?.podIP === host && !isFinished(pod));
  if (addressed) return { pod: addressed.metadata, port };

  const { metadata, spec } = caches.services.list().find((each) => each.spec?.clusterIP === host) ?? {};
  const backend = caches.pods
    .list(metadata?.namespace)
    .find(
      (pod) =>
        isServing(pod) && selects(spec?.selector && { matchLabels: spec.selector }, pod.metadata.labels),
    );
  if (!backend) throw new Error(`no ready pod has the address ${host}, or is behind it`);
  const { targetPort = port } = spec?.ports?.find((each) => each.port === port) ?? {};
  if (typeof targetPort === 'number') return { pod: backend.metadata, port: targetPort };
  // The cache keeps no pod's spec.
  const named = (await client.get(pods, backend.metadata, { signal }))?.spec?.containers
    .flatMap(({ ports = [] }) => ports)
    .find(({ name }) => name === targetPort);
  if (!named) throw new Error(`pod ${keyOf(backend.metadata)} has no port named ${targetPort}`);
  return { pod: backend.metadata, port: named.containerPort };
}
