import type { HostedControlPlaneSpec } from '../api/hosted-control-plane.ts';

export function replicasOf(_component: string, _spec: HostedControlPlaneSpec): number {
  return 1;
}
