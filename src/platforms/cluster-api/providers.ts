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
