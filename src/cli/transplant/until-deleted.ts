import { findCondition } from '../../api/conditions.ts';
import { hostedClusters } from '../../api/hosted-cluster.ts';
import { keyOf } from '../../kube/keys.ts';
import type { ObjectRef } from '../../kube/resources.ts';
import type { Duration } from '../flags.ts';
import type { Management } from '../management-cluster.ts';
import { waitFor } from '../waiter.ts';

export function untilDeleted(management: Management, cluster: ObjectRef, timeout: Duration): Promise<void> {
  return waitFor(management, {
    goal: `${keyOf(cluster)} to be deleted`,
    timeout,
    watch(watches) {
      const latest = watches.one(hostedClusters, cluster);
      return () => [
        {
          name: 'deletion',
          done: !latest(),
          message: latest() ? findCondition(latest(), 'HostedClusterDestroyed')?.message : 'done',
        },
      ];
    },
  });
}
