// Where each service of a control plane is reached.
import { canonicalAddress, hostPort } from '../api/addresses.ts';
import type { ControlPlaneState } from '../api/control-plane-state.ts';
import { tunnelPorts } from '../api/ports.ts';
import {
  endpointAccessOf,
  exposureOf,
  hostnameOf,
  isPrivate,
  privateNameOf,
  routedServices,
  serviceNames,
  servicesOf,
  strategyOf,
  type PublishingSpec,
  type ServiceName,
} from '../api/publishing.ts';

export interface Endpoint {
  host: string;
  port: number;
}

export const publishedServices = {
  APIServer: { name: 'kube-apiserver', component: 'kube-apiserver', port: 6443, targetPort: 'client' },
  Konnectivity: {
    name: 'konnectivity-server',
    component: 'kube-apiserver',
    port: tunnelPorts.agents,
    targetPort: 'agents',
  },
  Ignition: { name: 'ignition-server', component: 'ignition-server', port: 443, targetPort: 'https' },
  OAuthServer: { name: 'oauth-openshift', component: 'oauth-openshift', port: 6443, targetPort: 'https' },
};

/** Where the control plane's other pods reach the API server. */
export const localAPIServer: Endpoint = {
  host: publishedServices.APIServer.name,
  port: publishedServices.APIServer.port,
};

export const ignitionPodPort = 9090;

/** The load balancers in front of a cluster's own router. */
export const routerServices = { public: 'router', private: 'private-router' };
export const routerPort = 443;

export interface Endpoints {
  APIServer: Endpoint;
  /** The API server again. It differs for a cluster that is both public and private. */
  forNodes: Endpoint;
  Konnectivity: Endpoint;
  Ignition: Endpoint;
  OAuthServer: Endpoint | undefined;
}

/** What decides where a cluster's services are. */
export interface Publication {
  /** The HostedCluster's. */
  name: string;
  spec: PublishingSpec;
  state: ControlPlaneState;
}

export type RouterKind = ControlPlaneState['router'];

interface Routers {
  shared: boolean;
  openShift: boolean;
  /** Whether the load balancer of its own router exists. */
  own: boolean;
}

/** Another router means another address, so a cluster keeps the one that it has for as long as that is there. */
export function chooseRouter(spec: PublishingSpec, recorded: RouterKind, routers: Routers): RouterKind {
  if (isPrivate(spec)) return 'Own';
  if (recorded && (recorded !== 'Own' || routers.own))
    return routedServices(spec).length > 0 ? recorded : undefined;
  const routed = routedBy(spec, 'Own');
  if (routers.shared && routed.length > 0 && routed.every((name) => hostnameOf(spec, name))) return 'Shared';
  if (!recorded && routers.openShift && !routed.includes('APIServer') && routedServices(spec).length > 0)
    return 'OpenShift';
  return routed.length > 0 ? 'Own' : undefined;
}

/** The services that a router shows to all. A browser needs a name for OAuth, and only OpenShift makes one up. */
export function routedBy(spec: PublishingSpec, router: RouterKind): ServiceName[] {
  return routedServices(spec).filter(
    (name) => router === 'OpenShift' || (router && (name !== 'OAuthServer' || hostnameOf(spec, name))),
  );
}

/** Undefined until every service that nodes need has its address and port. */
export function endpointsOf(publication: Publication): Endpoints | undefined {
  const { name, spec } = publication;
  const [APIServer, Konnectivity, Ignition, OAuthServer] = serviceNames.map((service) =>
    endpointOf(publication, service),
  );
  const forNodes = isPrivate(spec) ? { host: privateNameOf(name, 'APIServer'), port: routerPort } : APIServer;
  return (
    APIServer &&
    forNodes &&
    Konnectivity &&
    Ignition && { APIServer, forNodes, Konnectivity, Ignition, OAuthServer }
  );
}

export function endpointOf({ name, spec, state }: Publication, service: ServiceName): Endpoint | undefined {
  if (!servicesOf(spec).includes(service)) return undefined;
  const { addresses = {}, nodePorts = {}, router } = state;
  const own = publishedServices[service];
  const hostname = hostnameOf(spec, service);
  const exposure = exposureOf(spec, service);
  if (exposure === 'NodePort')
    return endpoint(strategyOf(spec, service)?.nodePort?.address, nodePorts[service]);
  if (exposure === 'LoadBalancer') return endpoint(hostname ?? addresses[own.name], own.port);
  if (routedBy(spec, router).includes(service))
    return endpoint(
      hostname ?? addresses[router === 'OpenShift' ? own.name : routerServices.public],
      routerPort,
    );
  return endpoint(isPrivate(spec) ? (hostname ?? privateNameOf(name, service)) : undefined, routerPort);
}

function endpoint(host: string | undefined, port: number | undefined): Endpoint | undefined {
  // The certificate library misreads an IPv6 address that ends in a dotted quad.
  return host && port ? { host: canonicalAddress(host), port } : undefined;
}

/** What the tunnel's agents ask for. A cluster's own router knows this name too, so the tunnel needs none in DNS. */
export function tunnelServerName(
  { spec, state }: Omit<Publication, 'name'>,
  { Konnectivity }: Endpoints,
): string {
  const isByHost = state.router !== 'Own' && exposureOf(spec, 'Konnectivity') === 'Route';
  return isByHost ? Konnectivity.host : publishedServices.Konnectivity.name;
}

/** Whether some clients cannot reach the published API server, and the operator may be one of them. */
export function isRestricted(spec: PublishingSpec): boolean {
  const isLimited = exposureOf(spec, 'APIServer') !== 'NodePort' && allowedSources(spec).length > 0;
  return isLimited || endpointAccessOf(spec) === 'Private';
}

export function allowedSources({ networking }: PublishingSpec): string[] {
  return networking.apiServer?.allowedCIDRBlocks ?? [];
}

export function endpointURL({ host, port }: Endpoint): string {
  return `https://${hostPort(host, port)}`;
}
