import type { ControlPlaneState } from '../api/control-plane-state.ts';
import type { HostedControlPlaneSpec } from '../api/hosted-control-plane.ts';

/** One for each member of etcd, and for each API server. */
export const zonesNeeded = 3;

export function replicasOf(
  component: string,
  spec: HostedControlPlaneSpec,
  state: ControlPlaneState & { awaitsZones?: boolean } = {},
): number {
  if (spec.controllerAvailabilityPolicy !== 'HighlyAvailable' || state.awaitsZones) return 1;
  return component === 'etcd' || component === 'kube-apiserver' ? zonesNeeded : 2;
}
