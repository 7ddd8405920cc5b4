// The values of the flags that command.ts declares.
import type { ConnectionFlags, Duration } from '../flags.ts';

/** What the flags of both `create cluster` and `create nodepool` give. */
interface CreateFlags extends ConnectionFlags {
  name: string;
  namespace: string;
  nodeUpgradeType: string;
  arch: string;
  render?: boolean;
  wait?: boolean;
  timeout: Duration;
}

export interface ClusterFlags extends CreateFlags {
  pullSecret?: string;
  releaseImage: string;
  infraId?: string;
  baseDomain?: string;
  externalApiServerAddress?: string;
  networkType: string;
  clusterCidr?: string[];
  serviceCidr?: string[];
  machineCidr?: string[];
  etcdStorageClass?: string;
  etcdStorageSize: string;
  controlPlaneAvailabilityPolicy: string;
  labels?: string[];
  annotations?: string[];
  nodePoolReplicas: number;
  renderSensitive?: boolean;
}

export interface PoolFlags extends CreateFlags {
  clusterName: string;
  releaseImage?: string;
  replicas: number;
  nodeCount?: number;
}

export interface KubeconfigFlags extends ConnectionFlags {
  name?: string;
  namespace: string;
}
