import type { Condition } from '../../api/conditions.ts';
import { recheckMs } from '../recheck.ts';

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

/** No watch tells whether etcd serves, so even a healthy one is asked. */
export function nextCheckMs(condition: Condition | undefined): number {
  if (!condition || condition.status === 'True') return healthyIntervalMs;
  return recheckMs(condition, firstRetryMs, healthyIntervalMs);
}
