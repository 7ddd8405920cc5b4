import { familyOf } from '../api/addresses.ts';
import { endpoints, endpointSlices, type KubeObject, manifest } from '../kube/resources.ts';
import type { Endpoint } from '../kube/transport/sockets.ts';
import { serviceNameLabel } from '../kube/well-known-labels.ts';

/** Leads the port `https` of a Service that has no selector to one IP address. */
export function fixedEndpoints(
  service: { name: string; namespace: string },
  { host, port }: Endpoint,
): KubeObject[] {
  const ports = [{ name: 'https', protocol: 'TCP', port }];
  return [
    manifest(endpointSlices, {
      metadata: { ...service, labels: { [serviceNameLabel]: service.name } },
      addressType: familyOf(host),
      endpoints: [{ addresses: [host], conditions: { ready: true } }],
      ports,
    }),
    // Monitoring tools, and the aggregator before Kubernetes 1.34, read only this older kind.
    manifest(endpoints, {
      metadata: { ...service, labels: { 'endpointslice.kubernetes.io/skip-mirror': 'true' } },
      subsets: [{ addresses: [{ ip: host }], ports }],
    }),
  ];
}
