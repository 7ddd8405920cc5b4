import type { HostedControlPlane } from '../../api/hosted-control-plane.ts';
import type { Caches } from '../caches.ts';
import { clusterOfObject } from '../lookup.ts';

export function isCloudController(component: string): boolean {
  return component.endsWith('cloud-controller-manager');
}

/** Whether its HostedCluster is being deleted. */
export function isEnding(caches: Caches, object: HostedControlPlane): boolean {
  return clusterOfObject(caches, object)?.metadata.deletionTimestamp !== undefined;
}
