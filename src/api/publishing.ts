// What a spec says about how its control plane is reached.
import type { HostedClusterSpec } from './hosted-cluster.ts';

export const serviceNames = ['APIServer', 'Konnectivity', 'Ignition', 'OAuthServer'] as const;
export type ServiceName = (typeof serviceNames)[number];

export type PublishingSpec = Pick<
  HostedClusterSpec,
  'services' | 'networking' | 'platform' | 'kubeAPIServerDNSName'
>;
type Strategy = HostedClusterSpec['services'][number]['servicePublishingStrategy'];
export type Exposure = 'NodePort' | 'LoadBalancer' | 'Route';

/** What nodes connect to, besides the API server. A private cluster shows these to nobody else. */
export const nodeServices: ServiceName[] = ['Konnectivity', 'Ignition'];

/** Whether the cluster depends on it. Nodes, workloads and kubeconfigs all work without a login page. */
export function isVital(name: string): boolean {
  return name !== 'OAuthServer';
}

export const privateDomain = 'hypershift.local';

export function strategyOf(
  { services }: Pick<PublishingSpec, 'services'>,
  name: ServiceName,
): Strategy | undefined {
  return services.find(({ service }) => service === name)?.servicePublishingStrategy;
}

export function endpointAccessOf(spec: PublishingSpec): 'Public' | 'PublicAndPrivate' | 'Private' {
  // The first release ran clusters by NodePort whatever the AWS block said, and they stay as they are.
  const aws =
    strategyOf(spec, 'APIServer')?.type === 'NodePort' ? undefined : spec.platform.aws?.endpointAccess;
  return spec.networking.endpointAccess || aws || 'Public';
}

/** Whether nodes reach it through an internal load balancer. */
export function isPrivate(spec: PublishingSpec): boolean {
  return endpointAccessOf(spec) !== 'Public';
}

/** How a service is published to all, if it is. */
export function exposureOf(spec: PublishingSpec, name: ServiceName): Exposure | undefined {
  if (endpointAccessOf(spec) === 'Private' || (isPrivate(spec) && nodeServices.includes(name)))
    return undefined;
  const type = strategyOf(spec, name)?.type;
  return type === 'NodePort' || type === 'LoadBalancer' || type === 'Route' ? type : undefined;
}

/** The services that are published in some way. */
export function servicesOf(spec: PublishingSpec): ServiceName[] {
  return serviceNames.filter((name) => !['None', 'S3', undefined].includes(strategyOf(spec, name)?.type));
}

export function routedServices(spec: PublishingSpec): ServiceName[] {
  return serviceNames.filter((name) => exposureOf(spec, name) === 'Route');
}

/** Whether nodes go through a router. */
export function needsRouter(spec: PublishingSpec): boolean {
  return isPrivate(spec) || routedServices(spec).some(isVital);
}

/** The name that the spec gives to a load balancer or a route, where it is used. */
export function hostnameOf(spec: PublishingSpec, name: ServiceName): string | undefined {
  if (isPrivate(spec) && nodeServices.includes(name)) return undefined;
  const { loadBalancer, route } = strategyOf(spec, name) ?? {};
  return (loadBalancer?.hostname || route?.hostname)?.toLowerCase() || undefined;
}

export function customNameOf({
  kubeAPIServerDNSName,
}: Pick<PublishingSpec, 'kubeAPIServerDNSName'>): string | undefined {
  return kubeAPIServerDNSName?.toLowerCase() || undefined;
}

/** Every name that must lead to this cluster, and to no other. */
export function claimedNames(spec: PublishingSpec): string[] {
  return [...serviceNames.map((name) => hostnameOf(spec, name)), customNameOf(spec)].filter(
    (name) => name !== undefined,
  );
}

const privateLabels = {
  Konnectivity: 'konnectivity-server',
  Ignition: 'ignition-server',
  OAuthServer: 'oauth',
};

/** A service's name in a private cluster's own zone. */
export function privateNameOf(cluster: string, name: ServiceName | '*'): string {
  const start = name === 'APIServer' ? 'api' : `${name === '*' ? name : privateLabels[name]}.apps`;
  return `${start}.${cluster}.${privateDomain}`;
}
