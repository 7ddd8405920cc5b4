// How the flags of `create cluster` publish a control plane.
import { nodeServices, serviceNames } from '../../api/publishing.ts';
import type { Platform } from '../../platforms/platform.ts';
import type { ClusterFlags } from './options.ts';

/** Upstream's. */
const hostPrefixes = {
  APIServer: 'api',
  Konnectivity: 'konnectivity',
  Ignition: 'ignition',
  OAuthServer: 'oauth',
};

function isPrivate({ endpointAccess = 'Public' }: ClusterFlags): boolean {
  return endpointAccess !== 'Public';
}

export function usesNodePorts(flags: ClusterFlags, platform: Platform | undefined): boolean {
  return (
    platform?.publishing !== 'LoadBalancer' &&
    !flags.externalDnsDomain &&
    !flags.exposeThroughLoadBalancer &&
    !isPrivate(flags)
  );
}

export function servicesFor(flags: ClusterFlags, platform: Platform | undefined, address: string): object[] {
  const { name, externalDnsDomain: domain } = flags;
  if (flags.externalApiServerAddress && !usesNodePorts(flags, platform))
    throw new Error(
      '--external-api-server-address is for node ports, and the other flags publish by load balancer',
    );
  return serviceNames.map((service) => {
    const entry = (servicePublishingStrategy: object): object => ({ service, servicePublishingStrategy });
    if (isPrivate(flags) && (nodeServices.includes(service) || (service === 'OAuthServer' && !domain)))
      return entry({ type: 'Route' });
    // One router serves both, which saves a load balancer.
    if (
      !domain &&
      !flags.exposeThroughLoadBalancer &&
      !usesNodePorts(flags, platform) &&
      nodeServices.includes(service)
    )
      return entry({ type: 'Route' });
    if (domain)
      return entry({
        type: 'Route',
        route: { hostname: `${hostPrefixes[service]}-${name}.${domain.replace(/\.$/, '')}` },
      });
    return entry(
      usesNodePorts(flags, platform) ? { type: 'NodePort', nodePort: { address } } : { type: 'LoadBalancer' },
    );
  });
}
