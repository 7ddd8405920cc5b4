// What a router must know of one cluster.
import {
  customNameOf,
  hostnameOf,
  isPrivate,
  privateNameOf,
  servicesOf,
  type ServiceName,
} from '../api/publishing.ts';
import type { Service } from '../kube/resources.ts';
import { routeID } from '../router/proxy-header.ts';
import type { Backend, Listener } from '../router/table.ts';
import { allowedSources, publishedServices, routedBy, type Publication } from './publishing.ts';

type FindService = (name: string) => Service | undefined;

function backend(
  service: ServiceName,
  find: FindService,
  names: Record<string, (string | undefined)[]>,
): Backend {
  const { name, port } = publishedServices[service];
  const given = Object.entries(names).map(
    ([listener, hosts]) => [listener, hosts.filter((host) => host !== undefined)] as const,
  );
  return { address: find(name)?.spec?.clusterIP ?? '', port, names: Object.fromEntries(given) };
}

/** Its load balancers limit who connects, since they may hide that from the router. */
export function ownBackends({ name, spec }: Publication, find: FindService): Backend[] {
  const routed = routedBy(spec, 'Own');
  // Pods call the API server by address. Where that is published otherwise, Ignition can do without a name.
  const fallback = routed.includes('APIServer') ? 'APIServer' : 'Ignition';
  return servicesOf(spec).map((service) => {
    const names = [
      hostnameOf(spec, service),
      ...(service === 'Konnectivity' ? [publishedServices[service].name] : []),
    ];
    const result = backend(service, find, {
      public: routed.includes(service) ? [...names, service === fallback ? '*' : undefined] : [],
      private: isPrivate(spec)
        ? [...names, service === 'APIServer' ? '*' : privateNameOf(name, service)]
        : [],
    });
    const listeners: Listener[] = ['public', 'private'];
    const tunnelOf = listeners.filter((each) => result.names[each]?.length);
    return service === 'Konnectivity' ? { ...result, tunnelOf } : result;
  });
}

export function sharedBackends({ spec }: Publication, find: FindService): Backend[] {
  return routedBy(spec, 'Shared').map((service) => {
    const host = hostnameOf(spec, service);
    if (service !== 'APIServer') return backend(service, find, { public: [host] });
    return {
      ...backend(service, find, { public: [host, customNameOf(spec)] }),
      id: host && routeID(host),
      sources: allowedSources(spec),
    };
  });
}

/** The names under which an adopted cluster's old nodes know it. Nothing keeps those unique, so they must come last. */
export function formerBackends(publication: Publication, names: string[], find: FindService): Backend[] {
  const hosts = names.map((name) => name.toLowerCase());
  return sharedBackends(publication, find).flatMap((each) =>
    each.id && hosts.length > 0 ? { ...each, names: { public: hosts } } : [],
  );
}

/** What the proxy on each node must tell the router, if anything. */
export function nodeRouteID({ spec, state }: Omit<Publication, 'name'>): string | undefined {
  const host = hostnameOf(spec, 'APIServer');
  return host && state.router === 'Shared' && routedBy(spec, 'Shared').includes('APIServer')
    ? routeID(host)
    : undefined;
}
