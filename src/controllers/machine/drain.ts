// Empties a node. Each call does what can be done now, from what the node and its pods show.
import { labels } from '../../api/names.ts';
import type { NodePool } from '../../api/node-pool.ts';
import { timeoutMs } from '../../api/pool-management.ts';
import type { Client } from '../../kube/client.ts';
import { isApiError } from '../../kube/errors.ts';
import { evict } from '../../kube/eviction.ts';
import { keyOf } from '../../kube/keys.ts';
import { isReady } from '../../kube/readiness.ts';
import { type Node, nodes, type Pod, pods } from '../../kube/resources.ts';
import { belongsToNode, tolerates } from '../../kube/scheduling.ts';
import { briefly } from '../guest/conditions.ts';
import { firstFew } from '../verdicts.ts';

export interface Drain {
  nodeName: string;
  /** When it began. */
  since: number;
  limits: Pick<NodePool['spec'], 'nodeDrainTimeout' | 'nodeVolumeDetachTimeout'>;
  /** When every node goes, no disruption budget could ever have room. */
  ignoresBudgets?: boolean | undefined;
}

const cordon = { key: 'node.kubernetes.io/unschedulable', effect: 'NoSchedule' };
const evictionsAtOnce = 10;
/** For the DaemonSets that leave a drained node. */
const endpointWaitMs = 30_000;

/** No event says that a budget has room again. */
export function nextDrainCheckMs(since: number): number {
  return Math.min(Math.max((Date.now() - since) / 20, 500), 15_000);
}

/** NaN for a node that is not drained. */
export function drainedAt({ metadata }: Node): number {
  return Number(metadata.labels?.[labels.drained]);
}

export function isOverdue({ since, limits }: Drain): boolean {
  return Date.now() >= since + timeoutMs(limits.nodeDrainTimeout);
}

/** Returns what it waits for, or nothing once the node may go down. */
export async function drain(client: Client, job: Drain, signal: AbortSignal): Promise<string | undefined> {
  const ref = { name: job.nodeName };
  let node = await client.get(nodes, ref, { signal });
  if (!node) return undefined;
  // An uncordon, or the label of an earlier drain, says nothing of the pods that are there now.
  if (!node.spec?.unschedulable) {
    const patch = { metadata: { labels: { [labels.drained]: null } }, spec: { unschedulable: true } };
    node = await client.patch(nodes, ref, patch, { signal });
  }
  const present = await client.list(pods, { fieldSelector: `spec.nodeName=${ref.name}`, signal });

  if (!(drainedAt(node) >= job.since && drainedAt(node) <= Date.now())) {
    const waiting = await evictAll(client, movable(node, present, job.since), job, signal);
    if (waiting && !isOverdue(job)) return waiting;
    const mark = { metadata: { labels: { [labels.drained]: String(Date.now()) } } };
    node = await client.patch(nodes, ref, mark, { signal });
  }
  // A kubelet that is down stops no pod and unmounts nothing.
  if (!isReady(node)) return undefined;
  const { nodeDrainTimeout, nodeVolumeDetachTimeout } = job.limits;
  // The hosted cluster's administrator can write the label, but not stretch the limits.
  if (
    Date.now() - job.since >
    timeoutMs(nodeDrainTimeout) + timeoutMs(nodeVolumeDetachTimeout) + endpointWaitMs
  )
    return undefined;
  const drainedForMs = Date.now() - drainedAt(node);
  if (
    present.some(({ metadata }) => metadata.labels?.[labels.leavesDrained]) &&
    drainedForMs < endpointWaitMs
  )
    return 'waiting for its DNS server to leave the Service';
  const attached = volumesToDetach(node, present);
  const waits = attached > 0 && drainedForMs < timeoutMs(nodeVolumeDetachTimeout);
  return waits ? `waiting for volumes to detach (${attached} left)` : undefined;
}

function movable(node: Node, present: Pod[], since: number): Pod[] {
  const cameBack = ({ metadata, spec }: Pod): boolean =>
    Date.parse(metadata.creationTimestamp ?? '') >= since &&
    (spec?.tolerations ?? []).some((each) => tolerates(each, cordon));
  return present.filter(
    (pod) => !belongsToNode(pod) && !cameBack(pod) && (isReady(node) || !pod.metadata.deletionTimestamp),
  );
}

async function evictAll(
  client: Client,
  all: Pod[],
  { ignoresBudgets }: Drain,
  signal: AbortSignal,
): Promise<string | undefined> {
  const running = all.filter(({ metadata }) => !metadata.deletionTimestamp);
  const refusals: string[] = [];
  const attempt = ({ metadata }: Pod): Promise<unknown> =>
    (ignoresBudgets
      ? client.delete(pods, metadata, { uid: metadata.uid, signal })
      : evict(client, metadata, signal)
    ).catch((error: unknown) => {
      if (!isApiError(error)) throw error;
      if (error.code === 404 || error.code === 409) return;
      const cause = error.code === 429 ? 'its disruption budget has no room' : briefly(error);
      refusals.push(`cannot evict the pod ${keyOf(metadata)}: ${cause}`);
    });
  for (let start = 0; start < running.length; start += evictionsAtOnce)
    await Promise.all(running.slice(start, start + evictionsAtOnce).map(attempt));
  if (refusals.length > 0) return firstFew(refusals.toSorted());
  const names = all.map(({ metadata }) => keyOf(metadata));
  return names.length > 0 ? `waiting for pods to stop: ${firstFew(names)}` : undefined;
}

/** Those of the pods that stay never will. */
function volumesToDetach(node: Node, present: Pod[]): number {
  const inUse = present
    .flatMap(({ spec }) => spec?.volumes ?? [])
    .filter((each) => each.persistentVolumeClaim ?? each.ephemeral);
  return (node.status?.volumesAttached?.length ?? 0) - inUse.length;
}
