import { type HostedCluster, hostedClusters, hostedClusterSpec } from '../../api/hosted-cluster.ts';
import type { NodePool } from '../../api/node-pool.ts';
import { requiredServices } from '../../api/spec/services.ts';
import { keyProblem } from '../../api/syntax.ts';
import { validateHostedCluster } from '../../api/validation.ts';
import { manifest, type Namespace, namespaces, type Secret, secrets } from '../../kube/resources.ts';
import { encodeData } from '../../kube/secret-data.ts';
import { markedMetadata } from '../marks.ts';
import type { ClusterFlags } from './options.ts';
import { poolObject } from './pool-object.ts';
import { type FlagsByPath, parseSpec, refuseProblems, releaseProblems } from './refusal.ts';

export const clusterFlagsByPath: FlagsByPath = {
  'metadata.labels': '--labels',
  'metadata.annotations': '--annotations',
  'spec.release': '--release-image',
  'spec.infraID': '--infra-id',
  'spec.dns': '--base-domain',
  'spec.services': '--external-api-server-address',
  'spec.controllerAvailabilityPolicy': '--control-plane-availability-policy',
  'spec.networking.networkType': '--network-type',
  'spec.networking.clusterNetwork': '--cluster-cidr',
  'spec.networking.serviceNetwork': '--service-cidr',
  'spec.networking.machineNetwork': '--machine-cidr',
  'spec.etcd.managed.storage.persistentVolume.size': '--etcd-storage-size',
  'spec.etcd.managed.storage.persistentVolume.storageClassName': '--etcd-storage-class',
};

export interface ClusterObjects {
  namespace: Namespace;
  pullSecret: Secret;
  cluster: HostedCluster;
  pool: NodePool | undefined;
}

interface ClusterRequest {
  platform: string;
  flags: ClusterFlags;
  pullSecret: string;
  address: string;
}

/** Valid objects for a new cluster, or an error that names the flag. */
export function clusterObjects(request: ClusterRequest): ClusterObjects {
  const { platform, flags } = request;
  const { name, nodePoolReplicas: replicas } = flags;
  const cluster = clusterObject(request);
  return {
    namespace: manifest(namespaces, { metadata: { name: flags.namespace } }),
    pullSecret: manifest(secrets, {
      metadata: markedMetadata(cluster.spec.pullSecret.name, flags),
      type: 'kubernetes.io/dockerconfigjson',
      data: encodeData({ '.dockerconfigjson': request.pullSecret }),
    }),
    cluster,
    pool:
      replicas < 0
        ? undefined
        : poolObject(markedMetadata(name, flags), { ...flags, platform, clusterName: name, replicas }),
  };
}

function clusterObject({ platform, flags, address }: ClusterRequest): HostedCluster {
  const persistentVolume = { size: flags.etcdStorageSize, storageClassName: flags.etcdStorageClass };
  const spec = {
    release: { image: flags.releaseImage },
    infraID: flags.infraId,
    platform: { type: platform },
    pullSecret: { name: `${flags.name}-pull-secret` },
    dns: flags.baseDomain ? { baseDomain: flags.baseDomain } : undefined,
    controllerAvailabilityPolicy: flags.controlPlaneAvailabilityPolicy,
    networking: {
      networkType: flags.networkType,
      clusterNetwork: flags.clusterCidr?.map((cidr) => ({ cidr })),
      serviceNetwork: flags.serviceCidr?.map((cidr) => ({ cidr })),
      machineNetwork: flags.machineCidr?.map((cidr) => ({ cidr })),
    },
    etcd: { managementType: 'Managed', managed: { storage: { type: 'PersistentVolume', persistentVolume } } },
    services: requiredServices.map((service) => ({
      service,
      servicePublishingStrategy: { type: 'NodePort', nodePort: { address } },
    })),
  };
  const cluster = manifest(hostedClusters, {
    metadata: {
      name: flags.name,
      namespace: flags.namespace,
      ...(flags.labels && { labels: pairs('--labels', flags.labels) }),
      ...(flags.annotations && { annotations: pairs('--annotations', flags.annotations) }),
    },
    spec: parseSpec(hostedClusterSpec, spec, clusterFlagsByPath),
  });
  refuseProblems(
    [...validateHostedCluster(cluster), ...releaseProblems(flags.releaseImage)],
    clusterFlagsByPath,
  );
  return cluster;
}

function pairs(flag: string, texts: string[]): Record<string, string> {
  return Object.fromEntries(
    texts.map((text) => {
      const equals = text.indexOf('=');
      const key = text.slice(0, equals);
      const problem = equals < 0 ? `${JSON.stringify(text)} is not of the form key=value` : keyProblem(key);
      if (problem) throw new Error(`${flag}: ${problem}`);
      return [key, text.slice(equals + 1)];
    }),
  );
}
