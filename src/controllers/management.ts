import type { Management } from '../control-plane/management.ts';
import type { Client } from '../kube/client.ts';
import { isApiError } from '../kube/errors.ts';

/** OpenShift's security context constraints give each namespace a range of user IDs. Any account may read discovery. */
export async function detectManagement(
  client: Client,
  signal: AbortSignal,
): Promise<Pick<Management, 'assignsUserIDs'>> {
  try {
    await client.request({ method: 'GET', path: '/apis/security.openshift.io', signal });
    return { assignsUserIDs: true };
  } catch (error) {
    // Anything else must not pass for a no, which would change every pod.
    if (isApiError(error, 404)) return { assignsUserIDs: false };
    throw error;
  }
}
