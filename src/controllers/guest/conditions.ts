import { isApiError, errorCode, messageOf } from '../../kube/errors.ts';

/** The conditions of a HostedControlPlane that come from talking to its API server. */
export const guestConditions = {
  configured: 'ConfigOperatorReconciliationSucceeded',
  reachable: 'KubeAPIServerReachable',
  tunnel: 'DataPlaneConnectionAvailable',
};

/** Why `configured` is true although the DaemonSets are still as they were. */
export const nodesWaitReason = 'WaitingForControlPlane';

/** An error in words fit for status. A reply's body is the tenant's to write, so only its code is shown. */
export function briefly(error: unknown): string {
  return isApiError(error) ? `HTTP ${error.code}` : (errorCode(error) ?? messageOf(error));
}
