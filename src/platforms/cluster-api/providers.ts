import type { HostedCluster } from '../../api/hosted-cluster.ts';
import type { NodePool } from '../../api/node-pool.ts';
import { dnsLabelProblem, type Problem, problemsAt } from '../../api/syntax.ts';
import type { Resource } from '../../kube/resources.ts';
import { awsProvider } from './aws.ts';
import { ibmVpcProvider } from './ibm-vpc.ts';
import { capiClusters, capiMachines, machineDeployments, machineHealthChecks, machineSets } from './kinds.ts';
import type { ClusterPlatform, Provider } from './provider.ts';

export const providers: readonly Provider[] = [awsProvider, ibmVpcProvider];

/** Undefined unless Cluster API makes the machines of this cluster or control plane. */
export function providerOf(
  cluster: { spec: { platform: ClusterPlatform } } | undefined,
): Provider | undefined {
  return cluster && providers.find(({ serves }) => serves(cluster.spec.platform));
}

/** Why Cluster API cannot make this pool's machines, if it is to. */
export function clusterApiProblems(pool: NodePool, cluster: HostedCluster | undefined): Problem[] {
  const provider = providerOf(cluster);
  if (!cluster || !provider) return [];
  const { infraID, platform } = cluster.spec;
  return [
    ...problemsAt(
      'spec.management.upgradeType',
      pool.spec.management.upgradeType === 'InPlace' &&
        'InPlace is not supported where Cluster API makes the machines. Create the pool again with Replace.',
    ),
    ...problemsAt("the cluster's spec.infraID", infraID && dnsLabelProblem(infraID)),
    ...provider.poolProblems(pool, platform),
  ];
}

export function idleProviderSettings(pool: NodePool, cluster: HostedCluster | undefined): string[] {
  const others = cluster ? providers.filter((each) => each !== providerOf(cluster)) : [];
  return others.flatMap(({ idleSettings }) => idleSettings?.(pool) ?? []);
}

/** All that Cluster API keeps for a cluster, each kind after those that may own it. */
export function clusterApiKinds(cluster: Parameters<typeof providerOf>[0]): Resource[] {
  const { kinds } = providerOf(cluster) ?? {};
  if (!kinds) return [];
  return [
    capiClusters,
    kinds.cluster,
    kinds.template,
    machineDeployments,
    machineSets,
    capiMachines,
    kinds.machine,
    machineHealthChecks,
  ];
}
