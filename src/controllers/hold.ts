import type { HostedControlPlane } from '../api/hosted-control-plane.ts';
import { pausedForMs } from '../api/pause.ts';
import type { Context } from './context.ts';

/**
 * Whether nothing of a control plane may be changed: it is paused, or is still an earlier operator's, whose rendering
 * this one cannot repeat. Its status is kept true all the same.
 */
export function isHeld({ revision }: Context, { spec }: HostedControlPlane): boolean {
  return pausedForMs(spec) > 0 || spec.operatorRevision !== revision;
}

/** Whether it is this operator's to change, and is already pinned to this operator's image. */
export function isTakenOver(context: Context, object: HostedControlPlane): boolean {
  return !isHeld(context, object) && object.status?.state?.image === context.ownImage;
}
