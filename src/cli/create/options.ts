// The values of the flags that command.ts declares.
import type { ConnectionFlags, Duration } from '../flags.ts';

/** What the flags of both `create cluster` and `create nodepool` give. */
interface CreateFlags extends ConnectionFlags {
  name: string;
  namespace: string;
  nodeUpgradeType: string;
  arch: string;
  autoRepair?: boolean;
  nodeDrainTimeout?: string;
  render?: boolean;
  wait?: boolean;
  timeout: Duration;
}

export interface ClusterFlags extends CreateFlags {
  pullSecret?: string;
  releaseImage: string;
  imageContentSources?: string;
  controlPlaneOperatorImage?: string;
  infraId?: string;
  baseDomain?: string;
  baseDomainPrefix?: string;
  externalApiServerAddress?: string;
  externalDnsDomain?: string;
  exposeThroughLoadBalancer?: boolean;
  endpointAccess?: string;
  kasDnsName?: string;
  networkType: string;
  clusterCidr?: string[];
  serviceCidr?: string[];
  machineCidr?: string[];
  defaultDual?: boolean;
  allocateNodeCidrs?: boolean;
  etcdStorageClass?: string;
  etcdStorageSize: string;
  controlPlaneAvailabilityPolicy: string;
  infraAvailabilityPolicy: string;
  nodeSelector?: string[];
  toleration?: string[];
  podsLabels?: string[];
  additionalTrustBundle?: string;
  sshKey?: string;
  generateSsh?: boolean;
  oidcIssuerUrl?: string;
  saTokenIssuerPrivateKeyPath?: string;
  featureSet?: string;
  addon?: string[];
  pausedUntil?: string;
  labels?: string[];
  annotations?: string[];
  nodePoolReplicas: number;
  renderInto?: string;
  fips?: boolean;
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
  portForward?: boolean;
}

export interface UserDataFlags extends KubeconfigFlags {
  nodepool: string;
  format: string;
}

export interface JoinFlags extends KubeconfigFlags {
  nodepool?: string;
  ttl: Duration;
}
