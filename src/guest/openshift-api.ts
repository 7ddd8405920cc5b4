// What makes a hosted cluster's API server pass OpenShift's groups on to the OpenShift API server.
import { type KubeObject, manifest, resource, services } from '../kube/resources.ts';
import type { Endpoint } from '../kube/transport/sockets.ts';
import { fixedEndpoints } from './fixed-endpoints.ts';
import { systemNamespace } from './node-daemon.ts';

interface APIService extends KubeObject {
  spec: object;
}

export const apiServices = resource<APIService>(
  'apiregistration.k8s.io/v1',
  'APIService',
  'apiservices',
  'Cluster',
);
export const routes = resource('route.openshift.io/v1', 'Route', 'routes');

// Not apps and build, whose controllers do not run. Nor authorization, quota and security: it answers 500 for the kinds in
// those that OpenShift's own kube-apiserver takes from CRDs, after which no namespace could be deleted.
const groups = ['image', 'project', 'route', 'template'].map((name) => `${name}.openshift.io`);

const service = { namespace: systemNamespace, name: 'openshift-apiserver' };

/** The aggregator wants this in the certificate, wherever the Service leads. */
export const openShiftAPIName = `${service.name}.${service.namespace}.svc`;

/** `ca` is PEM. */
export function openShiftAPIObjects({ host, port }: Endpoint, ca: string): KubeObject[] {
  return [
    // The aggregator dials endpoints, and so cannot follow an ExternalName. Being headless, it is nothing to kube-proxy.
    manifest(services, {
      metadata: service,
      spec: { clusterIP: 'None', ports: [{ name: 'https', protocol: 'TCP', port }] },
    }),
    ...fixedEndpoints(service, { host, port }),
    ...groups.map((group) =>
      manifest(apiServices, {
        metadata: { name: `v1.${group}` },
        spec: {
          group,
          version: 'v1',
          // Below Kubernetes' own, so that `kubectl get roles` keeps its meaning.
          groupPriorityMinimum: 9900,
          versionPriority: 15,
          service: { ...service, port },
          caBundle: Buffer.from(ca).toString('base64'),
        },
      }),
    ),
  ];
}
