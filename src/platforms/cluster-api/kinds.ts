// The kinds of Cluster API that we use, and as much of their shapes as we write or read.
import type { LabelSelector } from 'kubernetes-types/meta/v1.d.ts';
import { groupOf } from '../../kube/discovery.ts';
import { resource, type KubeObject, type Resource } from '../../kube/resources.ts';

export const coreGroup = 'cluster.x-k8s.io';
export const infrastructureGroup = `infrastructure.${coreGroup}`;

/** On everything of one Cluster. Its webhooks would add this, but they do not run here. */
export const clusterNameLabel = `${coreGroup}/cluster-name`;

/**
 * The version that Cluster API stores since 1.11, and both providers too. Any other would need their conversion
 * webhooks, which do not run here.
 */
export const storedVersion = 'v1beta2';

interface ObjectReference {
  apiGroup: string;
  kind: string;
  name: string;
}

export function referenceTo(
  { apiVersion, kind }: { apiVersion: string; kind: string },
  name: string,
): ObjectReference {
  return { apiGroup: groupOf(apiVersion), kind, name };
}

interface CapiCondition {
  type: string;
  status: string;
  reason?: string;
  message?: string;
  lastTransitionTime?: string;
}

export function conditionOf(
  object: { status?: { conditions?: CapiCondition[] } } | undefined,
  type: string,
): CapiCondition | undefined {
  return object?.status?.conditions?.find((each) => each.type === type);
}

export interface CapiCluster extends KubeObject {
  spec: {
    controlPlaneEndpoint: { host: string; port: number };
    infrastructureRef: ObjectReference;
    controlPlaneRef?: ObjectReference;
  };
}

export interface MachineSpec {
  clusterName: string;
  version?: string;
  bootstrap: { dataSecretName?: string };
  infrastructureRef: ObjectReference;
  deletion?: {
    nodeDrainTimeoutSeconds?: number;
    nodeVolumeDetachTimeoutSeconds?: number;
    nodeDeletionTimeoutSeconds?: number;
  };
}

export interface CapiMachine extends KubeObject {
  spec: MachineSpec & { providerID?: string };
  status?: {
    addresses?: {
      type: 'Hostname' | 'InternalIP' | 'ExternalIP' | 'InternalDNS' | 'ExternalDNS';
      address: string;
    }[];
    initialization?: { infrastructureProvisioned?: boolean };
    nodeRef?: { name: string };
    conditions?: CapiCondition[];
    deprecated?: { v1beta1?: { failureMessage?: string } };
  };
}

export interface MachineSet extends KubeObject {
  spec: {
    clusterName: string;
    replicas?: number | undefined;
    selector: LabelSelector;
    template: {
      metadata?: { labels?: Record<string, string>; annotations?: Record<string, string> };
      spec: MachineSpec;
    };
  };
}

type Amount = number | string;

export interface MachineDeployment extends KubeObject {
  spec: MachineSet['spec'] & {
    paused?: boolean;
    machineNaming?: { template: string };
    rollout?: {
      strategy: {
        type: 'RollingUpdate' | 'OnDelete';
        rollingUpdate?: { maxSurge: Amount; maxUnavailable: Amount };
      };
    };
  };
  status?: { conditions?: CapiCondition[] };
}

export interface MachineHealthCheck extends KubeObject {
  spec: {
    clusterName: string;
    selector: LabelSelector;
    checks: {
      nodeStartupTimeoutSeconds: number;
      unhealthyNodeConditions: { type: string; status: string; timeoutSeconds: number }[];
    };
    remediation: { triggerIf: { unhealthyLessThanOrEqualTo: Amount } };
  };
  status?: { conditions?: CapiCondition[] };
}

export interface InfrastructureCluster extends KubeObject {
  spec: object;
  status?: { ready?: boolean };
}

export interface MachineTemplate extends KubeObject {
  spec: { template: { spec: object } };
}

const core = `${coreGroup}/${storedVersion}`;
export const capiClusters = resource<CapiCluster>(core, 'Cluster', 'clusters');
export const capiMachines = resource<CapiMachine>(core, 'Machine', 'machines');
export const machineSets = resource<MachineSet>(core, 'MachineSet', 'machinesets');
export const machineDeployments = resource<MachineDeployment>(
  core,
  'MachineDeployment',
  'machinedeployments',
);
export const machineHealthChecks = resource<MachineHealthCheck>(
  core,
  'MachineHealthCheck',
  'machinehealthchecks',
);

export const coreKinds: Resource[] = [
  capiClusters,
  capiMachines,
  machineSets,
  machineDeployments,
  machineHealthChecks,
];

export interface ProviderKinds {
  cluster: Resource<InfrastructureCluster>;
  machine: Resource;
  template: Resource<MachineTemplate>;
}

/** Cluster API's contract names a provider's kinds alike: AWSCluster, AWSMachine, AWSMachineTemplate. */
export function providerKinds(prefix: string): ProviderKinds {
  const named = <T extends KubeObject>(kind: string): Resource<T> =>
    resource<T>(`${infrastructureGroup}/${storedVersion}`, kind, `${kind.toLowerCase()}s`);
  return {
    cluster: named(`${prefix}Cluster`),
    machine: named(`${prefix}Machine`),
    template: named(`${prefix}MachineTemplate`),
  };
}

/**
 * Cluster API finds a provider's kinds only by this label on their CRDs: they keep its older contract, in the stored
 * version. Published components have it, and the CRDs in the providers' source trees do not.
 */
export const contractLabel = `${coreGroup}/v1beta1`;
