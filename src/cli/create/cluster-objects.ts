import { type HostedCluster, hostedClusters, hostedClusterSpec } from '../../api/hosted-cluster.ts';
import { group } from '../../api/names.ts';
import type { NodePool } from '../../api/node-pool.ts';
import { validateHostedCluster } from '../../api/validation.ts';
import { type ConfigMap, manifest, type Namespace, namespaces, type Secret } from '../../kube/resources.ts';
import { platformProblems } from '../../platforms/settings.ts';
import { markedMetadata } from '../marks.ts';
import { contentProblems } from './cluster-files.ts';
import { type ClusterRequest, clusterSpec, flagsByPathFor, leavesKeyOut } from './cluster-spec.ts';
import { pairs } from './key-values.ts';
import type { ClusterFlags } from './options.ts';
import { checkOnPlatform, poolObject } from './pool-object.ts';
import { parseSpec, refuseProblems, releaseProblems } from './refusal.ts';

export interface ClusterObjects {
  namespace: Namespace;
  secrets: Secret[];
  configMaps: ConfigMap[];
  cluster: HostedCluster;
  pools: NodePool[];
}

/** Valid objects for a new cluster, or an error that names the flag. */
export function clusterObjects(request: ClusterRequest): ClusterObjects {
  const { platform, flags, files, cloud } = request;
  const { name, nodePoolReplicas: replicas } = flags;
  const cluster = clusterObject(request);
  const parts = replicas < 0 ? [] : (cloud?.pools ?? [{ name, platform: {} }]);
  const pools = parts.map((pool) =>
    poolObject(
      markedMetadata(pool.name, flags),
      { ...flags, platform: { type: platform, ...pool.platform }, clusterName: name, replicas },
      cloud?.flags,
    ),
  );
  for (const pool of pools) checkOnPlatform(pool, cluster, cloud?.flags);
  return {
    namespace: manifest(namespaces, { metadata: { name: flags.namespace } }),
    secrets: [
      files.pullSecret,
      files.signingKey,
      files.sshKey,
      cluster.spec.secretEncryption?.aescbc && !leavesKeyOut(flags) ? files.encryptionKey : undefined,
      ...(cloud?.secrets ?? []),
    ].filter((each) => each !== undefined),
    configMaps: [files.trustBundle, ...files.addons].filter((each) => each !== undefined),
    cluster,
    pools,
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
    spec: parseSpec(hostedClusterSpec, clusterSpec(request), flagsByPathFor(request)),
  });
  refuseProblems(
    [
      ...validateHostedCluster(cluster),
      ...platformProblems(cluster.spec),
      ...releaseProblems(flags.releaseImage),
      ...contentProblems(cluster, files),
    ],
    flagsByPathFor(request),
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
