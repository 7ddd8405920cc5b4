import { type NodePool, nodePools, nodePoolSpec } from '../../api/node-pool.ts';
import { validateNodePool } from '../../api/validation.ts';
import { manifest, type Metadata } from '../../kube/resources.ts';
import { type FlagsByPath, parseSpec, refuseProblems, releaseProblems } from './refusal.ts';

export const poolFlags: FlagsByPath = {
  'spec.clusterName': '--cluster-name',
  'spec.release': '--release-image',
  'spec.replicas': '--replicas',
  'spec.arch': '--arch',
  'spec.management.upgradeType': '--node-upgrade-type',
};

interface PoolRequest {
  clusterName: string;
  platform: string;
  releaseImage: string;
  replicas: number;
  arch: string;
  nodeUpgradeType: string;
  autoRepair?: boolean;
  pausedUntil?: string;
}

/** A valid NodePool, or an error that names the flag. */
export function poolObject(metadata: Metadata, request: PoolRequest): NodePool {
  const spec = {
    clusterName: request.clusterName,
    release: { image: request.releaseImage },
    platform: { type: request.platform },
    replicas: request.replicas,
    arch: request.arch,
    management: { upgradeType: request.nodeUpgradeType, autoRepair: request.autoRepair },
    pausedUntil: request.pausedUntil || undefined,
  };
  const pool = manifest(nodePools, { metadata, spec: parseSpec(nodePoolSpec, spec, poolFlags) });
  refuseProblems([...validateNodePool(pool), ...releaseProblems(request.releaseImage)], poolFlags);
  return pool;
}
