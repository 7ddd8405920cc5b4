import type { ControlPlaneState } from '../../api/control-plane-state.ts';
import type { HostedControlPlane } from '../../api/hosted-control-plane.ts';
import { labels } from '../../api/names.ts';
import type { NodePool } from '../../api/node-pool.ts';
import { isReady } from '../../kube/readiness.ts';
import type { KubeObject } from '../../kube/resources.ts';
import type { Context } from '../context.ts';
import { removeNode } from '../machine/deletion.ts';
import { hostnameOf } from '../machine/node-match.ts';
import { hasJoined, type Member } from './members.ts';

// A snapshot knows the nodes of its own time, and machines have come and gone since.

function isFromBefore(
  { metadata }: Pick<KubeObject, 'metadata'>,
  state: ControlPlaneState | undefined,
): boolean {
  return Date.parse(metadata.creationTimestamp ?? '') <= Date.parse(state?.restore?.completedAt ?? '');
}

/** It joined after the snapshot was taken, and a kubelet registers its node only as it starts. */
export function isUnknownToSnapshot({ machine, node, leaving }: Member, state: ControlPlaneState): boolean {
  return machine !== undefined && !node && !leaving && hasJoined(machine) && isFromBefore(machine, state);
}

/** Removes the nodes whose Machines were deleted after the snapshot was taken. */
export async function forgetVanishedNodes(
  { guests, signal }: Context,
  pool: NodePool,
  { metadata, status }: HostedControlPlane,
  members: Member[],
): Promise<void> {
  const guest = status?.state?.restore && guests.withNodes(metadata.namespace ?? '');
  const hosts = new Set(members.map(({ machine }) => machine && hostnameOf(machine)));
  // Until every Machine has its name, any node could be its own.
  if (!guest || hosts.has(undefined)) return;
  for (const node of guest.nodes.list()) {
    const { name, labels: marks } = node.metadata;
    const isVanished = marks?.[labels.nodePool] === pool.metadata.name && !hosts.has(name) && !isReady(node);
    if (isVanished && isFromBefore(node, status?.state)) await removeNode(guest, node.metadata, signal);
  }
}
