import type * as z from 'zod';
import type { Resource } from '../kube/resources.ts';
import {
  awsEndpointServices,
  awsEndpointServiceSpec,
  awsEndpointServiceStatus,
} from './aws-endpoint-service.ts';
import { hostedClusters, hostedClusterSpec, hostedClusterStatus } from './hosted-cluster.ts';
import {
  hostedControlPlanes,
  hostedControlPlaneSpec,
  hostedControlPlaneStatus,
} from './hosted-control-plane.ts';
import {
  hypershiftDeployments,
  hypershiftDeploymentSpec,
  hypershiftDeploymentStatus,
} from './hypershift-deployment.ts';
import { machines, machineSpec, machineStatus } from './machine.ts';
import { nodeGroups, nodeGroupSpec, nodeGroupStatus } from './node-group.ts';
import { nodePools, nodePoolSpec, nodePoolStatus } from './node-pool.ts';

interface Column {
  name: string;
  type: 'string' | 'integer' | 'date';
  jsonPath: string;
  /** 1 is shown only by `-o wide`. */
  priority?: 1;
}

/** Everything that a kind's CRD and its reference page are made from. */
export interface Kind {
  resource: Resource;
  description: string;
  /** Only what users write is held to the rules on names and immutable fields. */
  writtenBy: 'users' | 'operator';
  spec: z.ZodType;
  status: z.ZodType;
  /** For its CRD. */
  labels?: Record<string, string>;
  shortNames?: string[];
  categories?: string[];
  columns?: Column[];
  scale?: { specReplicasPath: string; statusReplicasPath: string };
}

function column(name: string, jsonPath: string, type: Column['type'] = 'string'): Column {
  return { name, type, jsonPath };
}

function conditionColumn(
  name: string,
  type: string,
  field: 'status' | 'reason' | 'message' = 'status',
): Column {
  return column(name, `.status.conditions[?(@.type=="${type}")].${field}`);
}

export const kinds: readonly Kind[] = [
  {
    resource: hostedClusters,
    description:
      'A Kubernetes cluster whose control plane runs as pods in this one. NodePools give it nodes.',
    writtenBy: 'users',
    spec: hostedClusterSpec,
    status: hostedClusterStatus,
    shortNames: ['hc', 'hcs'],
    columns: [
      column('Version', '.status.version.history[?(@.state=="Completed")].version'),
      column('CP Version', '.status.controlPlaneVersion.history[?(@.state=="Completed")].version'),
      column('KubeConfig', '.status.kubeconfig.name'),
      column('Progress', '.status.version.history[?(@.state!="")].state'),
      conditionColumn('Available', 'Available'),
      conditionColumn('Progressing', 'Progressing'),
      conditionColumn('Message', 'Available', 'message'),
      { ...column('CP Progress', '.status.controlPlaneVersion.history[0].state'), priority: 1 },
      { ...column('DP Progress', '.status.version.history[0].state'), priority: 1 },
    ],
  },
  {
    resource: nodePools,
    description: 'A group of alike worker nodes in one HostedCluster.',
    writtenBy: 'users',
    spec: nodePoolSpec,
    status: nodePoolStatus,
    shortNames: ['np', 'nps'],
    scale: { specReplicasPath: '.spec.replicas', statusReplicasPath: '.status.replicas' },
    columns: [
      column('Cluster', '.spec.clusterName'),
      column('Desired Nodes', '.spec.replicas', 'integer'),
      column('Current Nodes', '.status.replicas', 'integer'),
      conditionColumn('Autoscaling', 'AutoscalingEnabled'),
      conditionColumn('Autorepair', 'AutorepairEnabled'),
      column('Version', '.status.version'),
      conditionColumn('UpdatingVersion', 'UpdatingVersion'),
      conditionColumn('UpdatingConfig', 'UpdatingConfig'),
      conditionColumn('Message', 'Ready', 'message'),
    ],
  },
  {
    resource: hypershiftDeployments,
    description: 'Cloud infrastructure, IAM, a HostedCluster and its NodePools, from one object.',
    writtenBy: 'users',
    spec: hypershiftDeploymentSpec,
    status: hypershiftDeploymentStatus,
    shortNames: ['hd', 'hds'],
    columns: [
      conditionColumn('Infra', 'PlatformInfrastructureConfigured', 'reason'),
      conditionColumn('Ready', 'PlatformInfrastructureConfigured'),
      conditionColumn('IAM', 'PlatformIAMConfigured', 'reason'),
      conditionColumn('Ready', 'PlatformIAMConfigured'),
      conditionColumn('Provider Ref', 'ProviderSecretConfigured', 'reason'),
      conditionColumn('Found', 'ProviderSecretConfigured'),
      { ...conditionColumn('Available', 'Available'), priority: 1 },
      { ...conditionColumn('Message', 'Available', 'message'), priority: 1 },
    ],
  },
  {
    resource: hostedControlPlanes,
    description:
      'The control plane of a HostedCluster, in the namespace of its pods. The operator writes it: edit the HostedCluster.',
    writtenBy: 'operator',
    spec: hostedControlPlaneSpec,
    status: hostedControlPlaneStatus,
    // Cluster API takes it for a control plane only if this says which of its versions keeps which contract.
    labels: { 'cluster.x-k8s.io/v1beta1': 'v1beta1' },
    shortNames: ['hcp', 'hcps'],
    categories: ['cluster-api'],
  },
  {
    resource: machines,
    description:
      "One machine of a NodePool, in the control plane's namespace. The operator writes it, and the platform's provider fulfils it.",
    writtenBy: 'operator',
    spec: machineSpec,
    status: machineStatus,
    columns: [
      column('NodePool', '.spec.nodePoolName'),
      column('Node', '.status.nodeName'),
      column('Version', '.status.version'),
      column('Stage', '.status.stage'),
      conditionColumn('Provisioned', 'Provisioned'),
      conditionColumn('Ready', 'Ready'),
      column('Age', '.metadata.creationTimestamp', 'date'),
    ],
  },
  {
    resource: nodeGroups,
    description:
      "An autoscaled NodePool, in the control plane's namespace. The operator writes its spec and the autoscaler its status, so the autoscaler needs no access to the pool.",
    writtenBy: 'operator',
    spec: nodeGroupSpec,
    status: nodeGroupStatus,
    columns: [
      column('Min', '.spec.min', 'integer'),
      column('Max', '.spec.max', 'integer'),
      column('Replicas', '.spec.replicas', 'integer'),
    ],
  },
  {
    resource: awsEndpointServices,
    description:
      "A PrivateLink connection from a hosted cluster's VPC to its control plane, in the control plane's namespace. The operator writes it.",
    writtenBy: 'operator',
    spec: awsEndpointServiceSpec,
    status: awsEndpointServiceStatus,
    columns: [
      conditionColumn('Service', 'AWSEndpointServiceAvailable'),
      conditionColumn('Endpoint', 'AWSEndpointAvailable'),
      conditionColumn('Message', 'AWSEndpointAvailable', 'message'),
    ],
  },
];
