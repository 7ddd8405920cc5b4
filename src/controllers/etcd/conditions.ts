import type { Condition } from '../../api/conditions.ts';

export const fieldManager = 'hypershift-etcd';

/** The conditions of a HostedControlPlane that come from talking to its etcd. */
export const etcdConditions = {
  external: 'UnmanagedEtcdAvailable',
  quorum: 'EtcdQuorumAvailable',
  members: 'EtcdMembersHealthy',
  quota: 'EtcdWithinQuota',
  recovery: 'EtcdRecoveryActive',
};

const healthyIntervalMs = 30_000;
const firstRetryMs = 500;

/** No watch tells whether etcd serves, so it is asked: soon after a new failure, and less often the longer that lasts. */
export function nextCheckMs(condition: Condition | undefined): number {
  if (!condition || condition.status === 'True') return healthyIntervalMs;
  const failingForMs = Date.now() - Date.parse(condition.lastTransitionTime);
  return Math.min(Math.max(failingForMs / 8, firstRetryMs), healthyIntervalMs);
}
