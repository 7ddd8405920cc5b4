// A Machine goes in three steps: we drain its node, its provider ends it, and we remove the node.
import { no } from '../../api/conditions.ts';
import { type Machine, machines } from '../../api/machine.ts';
import { drainFinalizer, finalizer } from '../../api/names.ts';
import type { Result } from '../../kube/controller.ts';
import { removeFinalizer } from '../../kube/finalizers.ts';
import { nodes, pods } from '../../kube/resources.ts';
import type { Context } from '../context.ts';
import { briefly } from '../guest/conditions.ts';
import type { Guest } from '../guest/guests.ts';
import { clusterOfObject, controlPlaneIn, poolOfMachine } from '../lookup.ts';
import { writeStatus } from '../status.ts';
import { drain, type Drain, isOverdue, nextDrainCheckMs } from './drain.ts';
import { hostnameOf, isNodeOf } from './node-match.ts';

// When all nodes go at once, so do the controllers that would detach a volume or release a pod.
const sleepLimits = { nodeDrainTimeout: '1m', nodeVolumeDetachTimeout: '1ms' };

export async function finalize(context: Context, machine: Machine): Promise<Result> {
  const { caches, client, guests, signal } = context;
  const { namespace = '', finalizers = [], deletionTimestamp = '' } = machine.metadata;
  const guest = guests.withNodes(namespace);
  const cluster = clusterOfObject(caches, machine);
  const clusterStays = cluster && !cluster.metadata.deletionTimestamp && controlPlaneIn(caches, namespace);
  const nodeName = clusterStays && !hasSuccessor(context, machine, guest) ? hostnameOf(machine) : undefined;

  if (finalizers.includes(drainFinalizer)) {
    const pool = poolOfMachine(caches, machine);
    const since = Date.parse(deletionTimestamp);
    const ignoresBudgets = controlPlaneIn(caches, namespace)?.status?.sleep?.asleep;
    const waiting =
      nodeName &&
      pool &&
      (await tryDrain(context, machine, guest, {
        nodeName,
        since,
        limits: ignoresBudgets ? sleepLimits : pool.spec,
        ignoresBudgets,
      }));
    if (waiting) {
      const { stage, version } = machine.status ?? {};
      const conditions = [no('Ready', 'Draining', waiting)];
      await writeStatus(context, caches.machines, machine, { stage, version, nodeName, conditions });
      return { requeueAfterMs: nextDrainCheckMs(since) };
    }
    await removeFinalizer(client, machines, machine, drainFinalizer, { signal });
    return undefined;
  }

  // The provider goes first, or the kubelet would register its node again.
  if (finalizers.some((each) => each !== finalizer)) return undefined;
  if (nodeName) {
    if (!guest) return undefined;
    await removeNode(guest, { name: nodeName }, signal);
  }
  await removeFinalizer(client, machines, machine, finalizer, { signal });
  return undefined;
}

/** Whether its name has gone to the node of another Machine. A node that merely disowns it is drained all the same. */
function hasSuccessor({ caches }: Context, machine: Machine, guest: Guest | undefined): boolean {
  const node = guest?.nodes.get({ name: hostnameOf(machine) ?? '' });
  if (!node || isNodeOf(machine, node)) return false;
  return caches.machines.list(machine.metadata.namespace).some((other) => isNodeOf(other, node));
}

async function tryDrain(
  { log, signal }: Context,
  { metadata, status }: Machine,
  guest: Guest | undefined,
  job: Drain,
): Promise<string | undefined> {
  if (!guest) return status?.nodeName && !isOverdue(job) ? 'its control plane is not available' : undefined;
  return drain(guest.client, job, signal).catch((error: unknown) => {
    signal.throwIfAborted();
    log.warn({ err: error, namespace: metadata.namespace, machine: metadata.name }, 'cannot drain');
    return isOverdue(job) ? undefined : `a request to the hosted cluster failed: ${briefly(error)}`;
  });
}

// Kubernetes would collect the pods by itself, but Services would send traffic to them for another minute.
export async function removeNode(
  { client }: Guest,
  { name, uid }: { name: string; uid?: string },
  signal: AbortSignal,
): Promise<void> {
  const isDeleted = await client.delete(nodes, { name }, { uid, signal });
  // The name may be another node's by now.
  if (uid && !isDeleted) return;
  for (const { metadata } of await client.list(pods, { fieldSelector: `spec.nodeName=${name}`, signal })) {
    await client.delete(pods, metadata, { uid: metadata.uid, gracePeriodSeconds: 0, signal });
  }
}
