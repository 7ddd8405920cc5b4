// What the rest of the operator must know of PrivateLink. It needs no SDK.
import { findCondition } from '../../api/conditions.ts';
import type { HostedControlPlane } from '../../api/hosted-control-plane.ts';
import { isPrivate, type PublishingSpec } from '../../api/publishing.ts';

export const privateLinkConditions = {
  service: 'AWSEndpointServiceAvailable',
  endpoint: 'AWSEndpointAvailable',
};

/** Whether nodes reach the internal load balancer through an endpoint in a VPC of their own. */
export function usesPrivateLink(spec: PublishingSpec): boolean {
  return spec.platform.type === 'AWS' && isPrivate(spec);
}

/** Unknown is no obstacle: an endpoint that was last seen working goes on while AWS's API cannot be asked. */
export function privateLinkObstacles(controlPlane: HostedControlPlane): string[] {
  if (!usesPrivateLink(controlPlane.spec)) return [];
  const condition = findCondition(controlPlane, privateLinkConditions.endpoint);
  if (condition && condition.status !== 'False') return [];
  return [`PrivateLink is not ready: ${condition?.message ?? 'it has not been looked at yet'}`];
}
