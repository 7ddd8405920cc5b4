// The mixes of strategies and names that cannot work.
import { hostProblem } from './network-validation.ts';
import {
  customNameOf,
  exposureOf,
  hostnameOf,
  isPrivate,
  isVital,
  nodeServices,
  privateDomain,
  type PublishingSpec,
  routedServices,
  type ServiceName,
  serviceNames,
  servicesOf,
  strategyOf,
} from './publishing.ts';
import { problemsAt, type Problem } from './syntax.ts';

const customNamePath = 'spec.kubeAPIServerDNSName';

export function publishingProblems(spec: PublishingSpec): Problem[] {
  return [
    ...serviceNames.flatMap((name) => [
      ...problemsAt(`${pathOf(spec, name)}.type`, typeProblem(spec, name)),
      ...problemsAt(hostnamePath(spec, name), hostnameProblem(spec, name)),
    ]),
    ...problemsAt(customNamePath, customNameProblem(spec)),
  ];
}

/** For a cluster that would be behind the shared router, where nothing else tells it from the others. */
export function sharedRouterProblems(spec: PublishingSpec): Problem[] {
  return routedServices(spec)
    .filter((name) => isVital(name) && !hostnameOf(spec, name))
    .map((name) => ({
      path: hostnamePath(spec, name),
      message: `is required, because the shared router finds ${name} by its name. Set it, or use --external-dns-domain.`,
    }));
}

/** The field that holds one of `claimedNames`. */
export function pathOfName(spec: PublishingSpec, host: string): string {
  const service = serviceNames.find((name) => hostnameOf(spec, name) === host);
  return service ? hostnamePath(spec, service) : customNamePath;
}

function pathOf({ services }: PublishingSpec, name: ServiceName): string {
  return `spec.services[${services.findIndex(({ service }) => service === name)}].servicePublishingStrategy`;
}

function hostnamePath(spec: PublishingSpec, name: ServiceName): string {
  return `${pathOf(spec, name)}.${strategyOf(spec, name)?.type === 'Route' ? 'route' : 'loadBalancer'}.hostname`;
}

function typeProblem(spec: PublishingSpec, name: ServiceName): string | undefined {
  const type = strategyOf(spec, name)?.type;
  // The CRD sees to it that each required service has an entry.
  if (!type) return undefined;
  if (!servicesOf(spec).includes(name)) {
    return isVital(name)
      ? `nodes need ${name}, so it cannot be ${type}; use NodePort, LoadBalancer or Route`
      : undefined;
  }
  if (!isPrivate(spec)) return undefined;
  if (nodeServices.includes(name) && type !== 'Route')
    return `a private cluster's nodes reach ${name} through its router, and ${type} would open it to others; use Route`;
  return type === 'NodePort'
    ? `a private cluster cannot publish ${name} by NodePort; use Route or LoadBalancer`
    : undefined;
}

function hostnameProblem(spec: PublishingSpec, name: ServiceName): string | undefined {
  const host = hostnameOf(spec, name);
  if (!host) {
    const sharesDefault =
      name === 'Ignition' && [name, 'APIServer' as const].every((each) => exposureOf(spec, each) === 'Route');
    return sharesDefault
      ? 'is required when APIServer is a Route too, because a connection without a name goes to the API server. Set it, or use LoadBalancer for one of them.'
      : undefined;
  }
  const twin = serviceNames
    .slice(0, serviceNames.indexOf(name))
    .find((other) => hostnameOf(spec, other) === host);
  if (twin) return `${host} is also the name of ${twin}; each needs its own`;
  // The first release ran clusters whatever their OAuth entry said, and nothing of a cluster depends on it.
  return isVital(name) ? nameProblem(host) : undefined;
}

function customNameProblem(spec: PublishingSpec): string | undefined {
  const host = customNameOf(spec);
  if (!host) return undefined;
  const twin = serviceNames.find((name) => name !== 'APIServer' && hostnameOf(spec, name) === host);
  return twin ? `${host} is the name of ${twin}; choose another` : nameProblem(host);
}

function nameProblem(host: string): string | undefined {
  // Clients send no address as a name, and DNS has no record for one.
  if (/^[\d.]+$/.test(host)) return `${host} must be a DNS name, not an address`;
  if (host.split('.').some((label) => label.length > 63))
    return `${host} has a part of more than 63 characters`;
  if (
    /^(kubernetes(\.default)?|konnectivity-server)$|\.svc(\.cluster\.local)?$/.test(host) ||
    host.endsWith(`.${privateDomain}`)
  )
    return `${host} is kept for use inside clusters; choose another`;
  return hostProblem(host, []);
}
