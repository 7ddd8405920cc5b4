// The smallest objects that the API accepts, for tests to vary.
import { type HostedCluster, hostedClusters, hostedClusterSpec } from '../../src/api/hosted-cluster.ts';
import { type NodePool, nodePools, nodePoolSpec } from '../../src/api/node-pool.ts';
import { serviceNames } from '../../src/api/publishing.ts';
import { requiredServices } from '../../src/api/spec/services.ts';
import { manifest } from '../../src/kube/resources.ts';

const release = { image: 'kubernetes:1.34.3' };

export function nodePortService(service: string, nodePort: object = { address: '192.0.2.1' }): object {
  return { service, servicePublishingStrategy: { type: 'NodePort', nodePort } };
}

/** `spec.services` from a strategy and perhaps a host name for each, as in "Route api.example.com". */
export function publishedBy(...ways: string[]): object[] {
  return ways.map((way, index) => {
    const [type, hostname] = way.split(' ');
    const service = serviceNames[index];
    if (type === 'NodePort') return nodePortService(service);
    const block = hostname && { [type === 'Route' ? 'route' : 'loadBalancer']: { hostname } };
    return { service, servicePublishingStrategy: { type, ...block } };
  });
}

export const minimalClusterSpec = {
  release,
  platform: { type: 'None' },
  pullSecret: { name: 'pull-secret' },
  services: requiredServices.map((service) => nodePortService(service)),
};

export const minimalPoolSpec = {
  clusterName: 'example',
  release,
  platform: { type: 'None' },
  management: { upgradeType: 'Replace' },
};

/** A HostedCluster as it is stored, with the defaults applied. */
export function sampleCluster(spec: object = {}, metadata: object = {}): HostedCluster {
  return manifest(hostedClusters, {
    metadata: { name: 'example', namespace: 'clusters', ...metadata },
    spec: hostedClusterSpec.parse({
      ...minimalClusterSpec,
      controllerAvailabilityPolicy: 'SingleReplica',
      ...spec,
    }),
  });
}

export function samplePool(spec: object = {}, metadata: object = {}): NodePool {
  return manifest(nodePools, {
    metadata: { name: 'example', namespace: 'clusters', ...metadata },
    spec: nodePoolSpec.parse({ ...minimalPoolSpec, ...spec }),
  });
}
