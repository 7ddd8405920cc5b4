import { hostedClusters } from '../../api/hosted-cluster.ts';
import { nodePools } from '../../api/node-pool.ts';
import { keyOf } from '../../kube/keys.ts';
import type { KubeObject, ObjectRef } from '../../kube/resources.ts';
import { availabilityStep, componentSteps, poolStep } from '../cluster-steps.ts';
import { clusterFlags, type Duration } from '../flags.ts';
import type { Management } from '../management-cluster.ts';
import { waitFor } from '../waiter.ts';

/** Waits until the cluster is Available and the pools have their nodes. */
export function waitUntilReady(
  management: Management,
  { cluster, pools, timeout }: { cluster: ObjectRef; pools: ObjectRef[]; timeout: Duration },
): Promise<void> {
  return waitFor(management, {
    goal: `${keyOf(cluster)} to be ready`,
    timeout,
    advice: `The operator carries on. Follow it with: hypershift status ${clusterFlags(cluster)}`,
    watch(watches) {
      const latestCluster = watches.one(hostedClusters, cluster);
      const latestPools = pools.map((ref) => ({ ref, latest: watches.one(nodePools, ref) }));
      return () => {
        const live = stillThere(latestCluster(), `HostedCluster ${keyOf(cluster)}`);
        const available = availabilityStep(live);
        return [
          // Available decides: a component that runs on nodes must not hold up a cluster without any.
          ...componentSteps(live).filter(({ done }) => done || !available.done),
          available,
          ...latestPools.map(({ ref, latest }) => poolStep(stillThere(latest(), `NodePool ${keyOf(ref)}`))),
        ];
      };
    },
  });
}

function stillThere<T extends KubeObject>(object: T | undefined, name: string): T {
  if (object && !object.metadata.deletionTimestamp) return object;
  throw new Error(`${name} was deleted before it became ready`);
}
