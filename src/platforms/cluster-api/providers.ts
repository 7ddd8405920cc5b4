import type { HostedCluster } from '../../api/hosted-cluster.ts';
import type { NodePool } from '../../api/node-pool.ts';
import { dnsLabelProblem, problemsAt, type Problem } from '../../api/syntax.ts';
import { awsProvider } from './aws.ts';
import { ibmVpcProvider } from './ibm-vpc.ts';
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
