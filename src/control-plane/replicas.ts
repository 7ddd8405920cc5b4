import { componentTraits, tierOf } from '../api/components.ts';
import type { ControlPlaneState } from '../api/control-plane-state.ts';
import type { HostedControlPlaneSpec } from '../api/hosted-control-plane.ts';

/** Each of these needs a zone of its own. */
export function spreadReplicas(component: string): number {
  if (componentTraits.get(component)?.single) return 1;
  return tierOf(component) === 'controlPlane' ? 2 : 3;
}

/** A record that says nothing of zones is from before they were looked at, and so has single replicas. */
export function replicasOf(
  component: string,
  spec: HostedControlPlaneSpec,
  state: ControlPlaneState = {},
): number {
  const isSpread = spec.controllerAvailabilityPolicy === 'HighlyAvailable' && state.awaitsZones === false;
  return isSpread ? spreadReplicas(component) : 1;
}
