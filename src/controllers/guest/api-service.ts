import type { HostedControlPlane } from '../../api/hosted-control-plane.ts';
import { networkOf } from '../../control-plane/network.ts';
import { endpointURL, publishedServices } from '../../control-plane/publishing.ts';
import type { Connection } from '../../kube/connection.ts';
import { isServing } from '../../kube/readiness.ts';
import type { Pod } from '../../kube/resources.ts';
import type { Endpoint } from '../../kube/transport/sockets.ts';
import type { Caches } from '../caches.ts';
import { podsIn } from '../lookup.ts';

/** The way to a hosted API server inside the management cluster. */
export function apiService(
  caches: Caches,
  namespace: string | undefined,
): Pick<Connection, 'server' | 'tlsServerName'> | undefined {
  const { name, port } = publishedServices.APIServer;
  const host = caches.services.get({ namespace, name })?.spec?.clusterIP;
  return host ? { server: endpointURL({ host, port }), tlsServerName: name } : undefined;
}

/** One of its pods that is ready. A Service takes a moment longer to lead there. */
export function apiServerPod(
  caches: Caches,
  { metadata, spec }: HostedControlPlane,
  suits: (pod: Pod) => boolean = isServing,
): Endpoint | undefined {
  const host = podsIn(caches, metadata.namespace, publishedServices.APIServer.component).find(suits)?.status
    ?.podIP;
  return host ? { host, port: networkOf(spec).podPort } : undefined;
}
