import { flags } from '../kube/container.ts';
import type { ControlPlane } from './control-plane.ts';

/** The operator's ranges, for the dialler of a program of ours. */
export function dialFlags({ dialRanges }: Pick<ControlPlane, 'dialRanges'>): string[] {
  return [
    ...dialRanges.allow.flatMap((range) => flags({ 'allow-cidr': range })),
    ...dialRanges.deny.flatMap((range) => flags({ 'deny-cidr': range })),
  ];
}
