import { findCondition, unknown, type Verdict } from '../../api/conditions.ts';
import type { HostedControlPlane } from '../../api/hosted-control-plane.ts';
import { isApiError, errorCode, messageOf } from '../../kube/errors.ts';

/** The conditions of a HostedControlPlane that come from talking to its API server. */
export const guestConditions = {
  configured: 'ConfigOperatorReconciliationSucceeded',
  reachable: 'KubeAPIServerReachable',
  tunnel: 'DataPlaneConnectionAvailable',
  described: 'ClusterConfigApplied',
};

const waitingMessage = 'Waiting for the API server';

export function waitingVerdict(type: string, message = waitingMessage): Verdict {
  return unknown(type, 'WaitingForAvailable', message);
}

/** A guest condition that is absent waits for the API server, so a new control plane is spared the write that says so. */
export function goesWithoutSaying(object: HostedControlPlane, { type, status, message }: Verdict): boolean {
  return status === 'Unknown' && message === waitingMessage && !findCondition(object, type);
}

/** Why `configured` is true although the DaemonSets are still as they were. */
export const nodesWaitReason = 'WaitingForControlPlane';

/** An error in words fit for status. A reply's body is the tenant's to write, so only its code is shown. */
export function briefly(error: unknown): string {
  return isApiError(error) ? `HTTP ${error.code}` : (errorCode(error) ?? messageOf(error));
}
