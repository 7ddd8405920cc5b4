import { departureOf, isDetached, isUnfinished } from '../../api/halt.ts';
import { type Machine, machines } from '../../api/machine.ts';
import { annotations } from '../../api/names.ts';
import { tolerating } from '../../kube/errors.ts';
import type { Context } from '../context.ts';
import { clusterOfObject } from '../lookup.ts';

/**
 * Marks the Machines of a cluster that is moving away, so that their provider leaves them be. Such a one is deleted
 * without a drain, and its machine runs on. Returns whether there is nothing else to do.
 */
export async function keepDetached({ caches, client, signal }: Context, machine: Machine): Promise<boolean> {
  const { metadata } = machine;
  const cluster = clusterOfObject(caches, machine);
  const isMarked = isDetached(machine);
  // A restore makes each Machine with the mark, which stays until the cluster has run here.
  const keepsMark = !cluster || (isUnfinished(cluster) && !departureOf(cluster));
  const isWanted = keepsMark ? isMarked : departureOf(cluster) !== undefined;
  const isReleased = isWanted && metadata.deletionTimestamp !== undefined;
  if (isWanted === isMarked && !isReleased) return isWanted;
  const changes = {
    annotations: { [annotations.detached]: isWanted ? 'true' : null },
    ...(isReleased && { finalizers: null }),
  };
  const patch = { metadata: { resourceVersion: metadata.resourceVersion, ...changes } };
  await tolerating(404, client.patch(machines, metadata, patch, { signal }));
  return true;
}
