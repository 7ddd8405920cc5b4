import type { EndpointSlice } from 'kubernetes-types/discovery/v1.d.ts';
import { familyOf } from '../api/addresses.ts';
import { group, labels } from '../api/names.ts';
import { customNameOf, isPrivate } from '../api/publishing.ts';
import { flags } from '../kube/container.ts';
import {
  endpointSlices,
  type KubeObject,
  manifest,
  type Secret,
  type Service,
  type Stored,
} from '../kube/resources.ts';
import { serviceNameLabel } from '../kube/well-known-labels.ts';
import { programCommand } from '../release/own-image.ts';
import { activatorPorts, sleeperPorts } from '../sleep/activator-protocol.ts';
import { podsOf } from './component.ts';
import type { ControlPlane } from './control-plane.ts';
import { fleetDeployment, fleetLabels } from './fleet-deployment.ts';
import { internalAPINames } from './internal-names.ts';
import type { Management } from './management.ts';
import { certificateMount } from './mounts.ts';
import { namespaceNamed, policy } from './network-policies.ts';
import {
  type Publication,
  publishedServices,
  routedBy,
  routerServices,
  tunnelServerName,
} from './publishing.ts';

// The activator, in the operator's namespace, and what leads a sleeping cluster's Services to it.

export const activatorName = 'activator';
const admin = certificateMount({ secret: 'activator-admin' });
export const activatorSecret = admin.name;

const sliceManagerLabel = 'endpointslice.kubernetes.io/managed-by';

export function activatorObjects(image: string, identity: Secret, management: Management): KubeObject[] {
  const { operatorNamespace: namespace, pullSecrets } = management;
  const container = {
    name: activatorName,
    image,
    command: [...programCommand('activator'), ...flags({ 'tls-dir': admin.path })],
    mounts: [admin],
    health: { port: activatorPorts.health, live: '/healthz', ready: '/readyz' },
    requests: { cpu: '10m', memory: '48Mi' },
    // Until every node sends new connections to its successor.
    stopDelaySeconds: 5,
  };
  const { first, count } = sleeperPorts;
  const apiServers = {
    namespaceSelector: { matchLabels: { [labels.controlPlane]: 'true' } },
    podSelector: podsOf(publishedServices.APIServer.component),
  };
  return [
    identity,
    // Control planes let this namespace in, for the operator's sake.
    policy(activatorName, podsOf(activatorName), {
      ingress: [
        { ports: [{ protocol: 'TCP', port: first, endPort: first + count - 1 }] },
        { from: [namespaceNamed(namespace)] },
      ],
      egress: [{ to: [apiServers] }],
    }),
    fleetDeployment(container, { replicas: 1, config: identity.data, pullSecrets, management }),
  ].map((object) => ({
    ...object,
    metadata: { ...object.metadata, namespace, labels: fleetLabels(activatorName) },
  }));
}

/** The Services through which clients reach the API server. Its own router sleeps too. */
export function entrancesOf({ spec, state }: Omit<Publication, 'name'>): string[] {
  const hasRouter = state.router === 'Own';
  return [
    publishedServices.APIServer.name,
    ...(hasRouter && routedBy(spec, 'Own').includes('APIServer') ? [routerServices.public] : []),
    ...(hasRouter && isPrivate(spec) ? [routerServices.private] : []),
  ];
}

export const allEntrances: string[] = [publishedServices.APIServer.name, ...Object.values(routerServices)];

/** Further endpoints for a Service. It keeps its selector, its addresses and its load balancer. */
export function detourSlices(service: Service, addresses: string[], port: number): Stored<EndpointSlice>[] {
  const { name } = service.metadata;
  return (['IPv4', 'IPv6'] as const).flatMap((addressType) => {
    const own = addresses.filter((address) => familyOf(address) === addressType);
    if (own.length === 0) return [];
    return manifest(endpointSlices, {
      metadata: {
        name: `${name}-${activatorName}-${addressType.toLowerCase()}`,
        labels: { [serviceNameLabel]: name, [sliceManagerLabel]: group },
      },
      addressType,
      endpoints: own.map((address) => ({ addresses: [address], conditions: { ready: true } })),
      ports: [{ name: service.spec?.ports?.[0]?.name, protocol: 'TCP', port }],
    });
  });
}

export function isDetour({ metadata }: KubeObject): boolean {
  return metadata.labels?.[sliceManagerLabel] === group;
}

/** The TLS names that its other services have, and those under which its nodes and pods call the API server. */
export function sleeperNames({
  endpoints,
  namespace,
  spec,
  state,
}: Pick<ControlPlane, 'endpoints' | 'namespace' | 'spec' | 'state'>): {
  ignored: string[];
  ofNodes: string[];
} {
  const ofAPI = [endpoints.APIServer.host, endpoints.forNodes.host, customNameOf(spec)];
  const others = [endpoints.Konnectivity, endpoints.Ignition, endpoints.OAuthServer].flatMap(
    (each) => each?.host ?? [],
  );
  return {
    ignored: [...others, tunnelServerName({ spec, state }, endpoints)].filter(
      (name) => !ofAPI.includes(name),
    ),
    ofNodes: [
      '',
      endpoints.forNodes.host,
      ...internalAPINames(namespace),
      ...(spec.adoption?.apiServerNames ?? []),
    ],
  };
}
