import { type HostedCluster, hostedClusters, hostedClusterSpec } from '../../api/hosted-cluster.ts';
import { group } from '../../api/names.ts';
import type { NodePool } from '../../api/node-pool.ts';
import { validateHostedCluster } from '../../api/validation.ts';
import { type ConfigMap, manifest, type Namespace, namespaces, type Secret } from '../../kube/resources.ts';
import { markedMetadata } from '../marks.ts';
import { contentProblems } from './cluster-files.ts';
import { type ClusterRequest, clusterSpec, flagsByPathFor, leavesKeyOut } from './cluster-spec.ts';
import { pairs } from './key-values.ts';
import type { ClusterFlags } from './options.ts';
import { poolObject } from './pool-object.ts';
import { parseSpec, refuseProblems, releaseProblems } from './refusal.ts';

export interface ClusterObjects {
  namespace: Namespace;
  secrets: Secret[];
  configMaps: ConfigMap[];
  cluster: HostedCluster;
  pool: NodePool | undefined;
}

/** Valid objects for a new cluster, or an error that names the flag. */
export function clusterObjects(request: ClusterRequest): ClusterObjects {
  const { platform, flags, files } = request;
  const { name, nodePoolReplicas: replicas } = flags;
  return {
    namespace: manifest(namespaces, { metadata: { name: flags.namespace } }),
    secrets: [
      files.pullSecret,
      files.signingKey,
      files.sshKey,
      leavesKeyOut(flags) ? undefined : files.encryptionKey,
    ].filter((each) => each !== undefined),
    configMaps: [files.trustBundle, ...files.addons].filter((each) => each !== undefined),
    cluster: clusterObject(request),
    pool:
      replicas < 0
        ? undefined
        : poolObject(markedMetadata(name, flags), { ...flags, platform, clusterName: name, replicas }),
  };
}

function clusterObject(request: ClusterRequest): HostedCluster {
  const { flags, files } = request;
  const cluster = manifest(hostedClusters, {
    metadata: {
      name: flags.name,
      namespace: flags.namespace,
      labels: pairs('--labels', flags.labels),
      annotations: annotationsOf(flags),
    },
    spec: parseSpec(hostedClusterSpec, clusterSpec(request), flagsByPathFor(flags)),
  });
  refuseProblems(
    [
      ...validateHostedCluster(cluster),
      ...releaseProblems(flags.releaseImage),
      ...contentProblems(cluster, files),
    ],
    flagsByPathFor(flags),
  );
  return cluster;
}

function annotationsOf({
  annotations,
  controlPlaneOperatorImage: image,
}: ClusterFlags): Record<string, string> | undefined {
  const given = pairs('--annotations', annotations);
  return image ? { ...given, [`${group}/control-plane-operator-image`]: image } : given;
}
