// What the tests of operator upgrades look at.
import { expect } from 'vitest';
import { findCondition } from '../../src/api/conditions.ts';
import { eventually } from './eventually.ts';
import { slowMs, type Hosted } from './hosted.ts';

const identities = String.raw`-o=jsonpath={range .items[*]}{.metadata.name} {.metadata.uid} {.status.containerStatuses[*].restartCount}{"\n"}{end}`;

/** Changes if a pod is replaced or one of its containers restarts. */
export function controlPlanePods(cluster: Hosted): Promise<string> {
  return cluster.controlPlaneKubectl('get', 'pods', identities);
}

export function podsOnNodes(cluster: Hosted): Promise<string> {
  return cluster.kubectl(['get', 'pods', '--all-namespaces', identities]);
}

export async function machineIDs(cluster: Hosted): Promise<string[]> {
  return (await cluster.machines()).map(({ metadata }) => metadata.uid ?? '').toSorted();
}

/** The images of ours that its control plane and its nodes run. */
export async function ownImages(cluster: Hosted): Promise<string[]> {
  const images = '-o=jsonpath={.items[*].spec.containers[*].image}';
  const all = `${await cluster.controlPlaneKubectl('get', 'pods', images)} ${await cluster.kubectl(['get', 'pods', '--namespace=kube-system', images])}`;
  return [...new Set(all.split(' ').filter((image) => image.includes('/hypershift:')))];
}

export function untilStanding(cluster: Hosted, reason: string): Promise<void> {
  return eventually(
    async () => expect(findCondition(await cluster.object(), 'OperatorUpToDate')).toMatchObject({ reason }),
    slowMs,
  );
}
