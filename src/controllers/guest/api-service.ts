import { endpointURL, publishedServices } from '../../control-plane/publishing.ts';
import type { Connection } from '../../kube/connection.ts';
import type { Caches } from '../caches.ts';

/** The way to a hosted API server inside the management cluster. */
export function apiService(
  caches: Caches,
  namespace: string | undefined,
): Pick<Connection, 'server' | 'tlsServerName'> | undefined {
  const { name, port } = publishedServices.APIServer;
  const host = caches.services.get({ namespace, name })?.spec?.clusterIP;
  return host ? { server: endpointURL({ host, port }), tlsServerName: name } : undefined;
}
