import type { HostedControlPlane } from '../api/hosted-control-plane.ts';
import type { PoolMachine } from '../api/machine.ts';
import { providerOf } from '../platforms/cluster-api/providers.ts';
import type { Context } from './context.ts';

/** A cluster's machines, whether they are ours or Cluster API's. */
export async function allMachines(
  { caches, clusterApi, signal }: Context,
  controlPlane: HostedControlPlane,
): Promise<PoolMachine[]> {
  const { namespace } = controlPlane.metadata;
  const provider = providerOf(controlPlane);
  if (!provider) return caches.machines.list(namespace);
  const watched = await clusterApi.open(provider, signal);
  if ('error' in watched) throw new Error(`cannot watch the Machines of Cluster API: ${watched.error}`);
  return clusterApi.machinesIn(namespace);
}

/** The same, as far as the caches know. */
export function allMachinesIn({ caches, clusterApi }: Context, namespace: string): PoolMachine[] {
  return [...caches.machines.list(namespace), ...clusterApi.machinesIn(namespace)];
}
