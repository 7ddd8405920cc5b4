import type { Part } from '../component.ts';
import type { ControlPlane } from '../control-plane.ts';

/** What `spec.configuration` and `spec.auditWebhook` ask of the API server. */
export function settings(_controlPlane: ControlPlane): Part {
  return { flags: [] };
}
