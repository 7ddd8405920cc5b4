// The Services and OpenShift Routes that publish a control plane.
import { canonicalCIDR, type Family, familyOf } from '../api/addresses.ts';
import { labels } from '../api/names.ts';
import {
  endpointAccessOf,
  exposureOf,
  hostnameOf,
  isPrivate,
  privateNameOf,
  type PublishingSpec,
  type ServiceName,
  servicesOf,
  strategyOf,
} from '../api/publishing.ts';
import { type KubeObject, manifest, resource, type Service, services } from '../kube/resources.ts';
import type { Listener } from '../router/table.ts';
import {
  allowedSources,
  type Publication,
  publishedServices,
  routedBy,
  routerPort,
  routerServices,
} from './publishing.ts';

export interface Route extends KubeObject {
  spec: { host?: string; to: { kind: string; name: string }; port: { targetPort: string }; tls: object };
  status?: {
    ingress?: { host?: string; conditions?: { type: string; status: string; reason?: string }[] }[];
  };
}
export const routes = resource<Route>('route.openshift.io/v1', 'Route', 'routes');

export const dnsAnnotations = {
  hostname: 'external-dns.alpha.kubernetes.io/hostname',
  target: 'external-dns.alpha.kubernetes.io/target',
};

// The cloud is the management cluster's, which no spec tells of. Each ignores the others' annotations.
const aws = 'service.beta.kubernetes.io/aws-load-balancer';
// A classic load balancer would end any watch or exec that is idle for a minute.
const anyCloud = { [`${aws}-type`]: 'nlb', [`${aws}-cross-zone-load-balancing-enabled`]: 'true' };
export const cloudAnnotations: Record<Listener, Record<string, string>> = {
  public: { ...anyCloud, [`${aws}-scheme`]: 'internet-facing' },
  private: {
    ...anyCloud,
    [`${aws}-scheme`]: 'internal',
    [`${aws}-internal`]: 'true',
    'service.beta.kubernetes.io/azure-load-balancer-internal': 'true',
    'networking.gke.io/load-balancer-type': 'Internal',
    'service.kubernetes.io/ibm-load-balancer-cloud-provider-ip-type': 'private',
  },
};

interface Input extends Publication {
  /** The management cluster's first, which is that of its load balancers. */
  family: Family;
  /** Whether nodes are in another network, and reach the internal load balancer through an endpoint there. */
  privateLink?: boolean;
}

function dnsRecords(hosts: (string | undefined)[]): Record<string, string> {
  const list = hosts.filter(Boolean).join(',');
  return list ? { [dnsAnnotations.hostname]: list } : {};
}

function sourceRanges({
  spec,
  family,
}: Input): Pick<NonNullable<Service['spec']>, 'loadBalancerSourceRanges'> {
  const ranges = allowedSources(spec).map(canonicalCIDR);
  if (ranges.length === 0) return {};
  // kube-proxy leaves a family open if the list has no range of it.
  return {
    loadBalancerSourceRanges: ranges.some((cidr) => familyOf(cidr) === family)
      ? ranges
      : [...ranges, family === 'IPv4' ? '0.0.0.0/32' : '::/128'],
  };
}

function ownService(publication: Input, service: ServiceName): Service {
  const { spec, state } = publication;
  const { name, component, port, targetPort } = publishedServices[service];
  const exposure = exposureOf(spec, service);
  // It asks for the port that it had before, so that kubeconfigs and nodes survive its deletion.
  const nodePort =
    exposure === 'NodePort' && (strategyOf(spec, service)?.nodePort?.port || state.nodePorts?.[service]);
  const annotations = { ...cloudAnnotations.public, ...dnsRecords([hostnameOf(spec, service)]) };
  return manifest(services, {
    metadata: { name, ...(exposure === 'LoadBalancer' && { annotations }) },
    spec: {
      type: exposure === 'NodePort' || exposure === 'LoadBalancer' ? exposure : 'ClusterIP',
      // A node port is open only in the Service's families, and the published address may be of either.
      ...(exposure === 'NodePort' && { ipFamilyPolicy: 'PreferDualStack' }),
      ...(exposure === 'LoadBalancer' && service === 'APIServer' && sourceRanges(publication)),
      selector: { [labels.component]: component },
      ports: [{ name: targetPort, protocol: 'TCP', port, targetPort, ...(nodePort && { nodePort }) }],
    },
  });
}

function routerService(
  publication: Input,
  listener: Listener,
  hosts: (string | undefined)[],
  isLimited: boolean,
  annotations: Record<string, string> = {},
): Service {
  return manifest(services, {
    metadata: {
      name: routerServices[listener],
      annotations: { ...cloudAnnotations[listener], ...dnsRecords(hosts), ...annotations },
    },
    spec: {
      type: 'LoadBalancer',
      ...(isLimited && sourceRanges(publication)),
      selector: { [labels.component]: 'router' },
      ports: [{ name: 'https', protocol: 'TCP', port: routerPort, targetPort: listener }],
    },
  });
}

/** The host names of a cluster that is published nowhere but privately. */
function hiddenHosts(spec: PublishingSpec): string[] {
  return endpointAccessOf(spec) === 'Private'
    ? servicesOf(spec).flatMap((each) => hostnameOf(spec, each) ?? [])
    : [];
}

function privateRouterService(publication: Input): Service {
  const { name, spec, privateLink } = publication;
  // Names lead to the endpoint, and its security group limits who connects. The load balancer's own must not.
  if (privateLink)
    return routerService(publication, 'private', [], false, {
      [`${aws}-inbound-sg-rules-on-private-link-traffic`]: 'off',
    });
  const hosts = [privateNameOf(name, 'APIServer'), privateNameOf(name, '*'), ...hiddenHosts(spec)];
  return routerService(publication, 'private', hosts, endpointAccessOf(spec) === 'Private');
}

function ownRouterServices(publication: Input): Service[] {
  const { spec } = publication;
  const routed = routedBy(spec, 'Own');
  const hosts = routed.map((each) => hostnameOf(spec, each));
  return [
    ...(routed.length > 0 ? [routerService(publication, 'public', hosts, routed.includes('APIServer'))] : []),
    ...(isPrivate(spec) ? [privateRouterService(publication)] : []),
  ];
}

export const endpointRecordsName = 'private-router-external';

/** Only there for external-dns, and only if there are names that must lead to the endpoint at `address`. */
export function endpointRecords(spec: PublishingSpec, address: string): Service | undefined {
  const hosts = hiddenHosts(spec);
  if (hosts.length === 0) return undefined;
  return manifest(services, {
    metadata: { name: endpointRecordsName, annotations: dnsRecords(hosts) },
    spec: { type: 'ExternalName', externalName: address },
  });
}

/** Only there for external-dns. On the shared Service, a fleet's names would outgrow an annotation. */
function sharedRouterRecords({ spec }: Input, address: string): Service {
  const hosts = routedBy(spec, 'Shared').map((name) => hostnameOf(spec, name));
  return manifest(services, {
    metadata: {
      name: 'shared-router',
      annotations: { ...dnsRecords(hosts), [dnsAnnotations.target]: address },
    },
    spec: { type: 'ExternalName', externalName: hosts[0] },
  });
}

function openShiftRoute({ spec }: Input, service: ServiceName): Route {
  const { name, targetPort } = publishedServices[service];
  return manifest(routes, {
    metadata: { name },
    spec: {
      host: hostnameOf(spec, service),
      to: { kind: 'Service', name },
      port: { targetPort },
      tls: { termination: 'passthrough', insecureEdgeTerminationPolicy: 'None' },
    },
  });
}

/** Each with the component that it belongs to. The router's load balancers are first, being the slowest to come. */
export function publishedObjects(publication: Input): { object: Service | Route; component: string }[] {
  const { spec, state } = publication;
  const shared = state.router === 'Shared' && state.addresses?.[routerServices.public];
  const routers = [
    ...(state.router === 'Own' ? ownRouterServices(publication) : []),
    ...(shared ? [sharedRouterRecords(publication, shared)] : []),
    ...(state.router === 'OpenShift'
      ? routedBy(spec, state.router).map((name) => openShiftRoute(publication, name))
      : []),
  ];
  return [
    ...routers.map((object) => ({ object, component: 'router' })),
    ...servicesOf(spec).map((name) => ({
      object: ownService(publication, name),
      component: publishedServices[name].component,
    })),
  ];
}
