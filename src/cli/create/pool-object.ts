import type { HostedCluster } from '../../api/hosted-cluster.ts';
import { type NodePool, nodePools, nodePoolSpec } from '../../api/node-pool.ts';
import { validateNodePool } from '../../api/validation.ts';
import { manifest, type Metadata } from '../../kube/resources.ts';
import { clusterApiProblems } from '../../platforms/cluster-api/providers.ts';
import { poolPlatformProblems } from '../../platforms/settings.ts';
import { type FlagsByPath, parseSpec, refuseProblems, releaseProblems } from './refusal.ts';

export const poolFlags: FlagsByPath = {
  'spec.clusterName': '--cluster-name',
  'spec.release': '--release-image',
  'spec.replicas': '--replicas',
  'spec.nodeDrainTimeout': '--node-drain-timeout',
  'spec.arch': '--arch',
  'spec.management.upgradeType': '--node-upgrade-type',
};

interface PoolRequest {
  clusterName: string;
  platform: object;
  releaseImage: string;
  replicas: number;
  arch: string;
  nodeUpgradeType: string;
  autoRepair?: boolean;
  nodeDrainTimeout?: string;
  pausedUntil?: string;
}

/** A valid NodePool, or an error that names the flag. */
export function poolObject(metadata: Metadata, request: PoolRequest, platformFlags?: FlagsByPath): NodePool {
  const flags = { ...platformFlags, ...poolFlags };
  const spec = {
    clusterName: request.clusterName,
    release: { image: request.releaseImage },
    platform: request.platform,
    replicas: request.replicas,
    arch: request.arch,
    management: { upgradeType: request.nodeUpgradeType, autoRepair: request.autoRepair },
    nodeDrainTimeout: request.nodeDrainTimeout,
    pausedUntil: request.pausedUntil || undefined,
  };
  const pool = manifest(nodePools, { metadata, spec: parseSpec(nodePoolSpec, spec, flags) });
  refuseProblems([...validateNodePool(pool), ...releaseProblems(request.releaseImage)], flags);
  return pool;
}

/** Throws what the operator would say of this pool in this cluster. */
export function checkOnPlatform(pool: NodePool, cluster: HostedCluster, platformFlags?: FlagsByPath): void {
  const problems = [...poolPlatformProblems(pool, cluster.spec), ...clusterApiProblems(pool, cluster)];
  refuseProblems(problems, { ...platformFlags, ...poolFlags });
}
