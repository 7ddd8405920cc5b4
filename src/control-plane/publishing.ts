import { canonicalAddress, hostPort } from '../api/addresses.ts';
import type { HostedClusterSpec } from '../api/hosted-cluster.ts';
import { labels } from '../api/names.ts';
import { manifest, services, type Service } from '../kube/resources.ts';

export interface Endpoint {
  host: string;
  port: number;
}

export const publishedServices = {
  APIServer: { name: 'kube-apiserver', component: 'kube-apiserver', port: 6443, targetPort: 'client' },
  Konnectivity: {
    name: 'konnectivity-server',
    component: 'kube-apiserver',
    port: 8091,
    targetPort: 'agents',
  },
  Ignition: { name: 'ignition-server', component: 'ignition-server', port: 443, targetPort: 'https' },
};

export type ServiceName = keyof typeof publishedServices;
export type Endpoints = Record<ServiceName, Endpoint>;
export type NodePorts = Partial<Record<ServiceName, number>>;

export const serviceNames: ServiceName[] = ['APIServer', 'Konnectivity', 'Ignition'];

type Spec = Pick<HostedClusterSpec, 'services'>;

export function nodePortOf(spec: Spec, name: ServiceName): { address: string; port?: number } | undefined {
  return spec.services.find(({ service }) => service === name)?.servicePublishingStrategy.nodePort;
}

/** A Service asks for the port that it had before, so that kubeconfigs and nodes survive its deletion. */
export function publishedService(spec: Spec, name: ServiceName, recorded: NodePorts = {}): Service {
  const { name: serviceName, component, port, targetPort } = publishedServices[name];
  const nodePort = nodePortOf(spec, name)?.port || recorded[name];
  return manifest(services, {
    metadata: { name: serviceName },
    spec: {
      type: 'NodePort',
      // A node port is open only in the Service's families, and the published address may be of either.
      ipFamilyPolicy: 'PreferDualStack',
      selector: { [labels.component]: component },
      ports: [{ name: targetPort, protocol: 'TCP', port, targetPort, ...(nodePort && { nodePort }) }],
    },
  });
}

/** Undefined until every service has its port. */
export function endpointsOf(spec: Spec, ports: NodePorts = {}): Endpoints | undefined {
  const [APIServer, Konnectivity, Ignition] = serviceNames.map((name) => {
    const host = nodePortOf(spec, name)?.address;
    const port = ports[name];
    // The certificate library misreads an IPv6 address that ends in a dotted quad.
    return host && port ? { host: canonicalAddress(host), port } : undefined;
  });
  return APIServer && Konnectivity && Ignition && { APIServer, Konnectivity, Ignition };
}

export function endpointURL({ host, port }: Endpoint): string {
  return `https://${hostPort(host, port)}`;
}
