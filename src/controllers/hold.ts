import type { HostedControlPlane } from '../api/hosted-control-plane.ts';
import { pausedForMs } from '../api/pause.ts';
import type { Context } from './context.ts';

/** Whether nothing of a control plane may be changed. Its status is still kept true. */
export function isHeld(_context: Context, object: HostedControlPlane): boolean {
  return pausedForMs(object.spec) > 0;
}
