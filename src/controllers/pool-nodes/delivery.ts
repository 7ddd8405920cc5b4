// Runs a script on a node through an updater pod. The pod is the only record, and every script can be run twice.
import { annotations } from '../../api/names.ts';
import { nodeUpdater, updaterRef } from '../../guest/node-updater.ts';
import type { Client } from '../../kube/client.ts';
import { pods, secrets, type Node } from '../../kube/resources.ts';

export interface Delivery {
  /** Names what the script brings. */
  id: string;
  script: () => string;
  image: string;
  /** Is awaited before the pod is made, and returns what still stands in the way. */
  prepare?: () => Promise<string | undefined>;
}

/** Returns what it waits for, or nothing once the script has succeeded. */
export async function deliver(
  client: Client,
  node: Node,
  { id, script, image, prepare }: Delivery,
  signal: AbortSignal,
): Promise<string | undefined> {
  const ref = updaterRef(node.metadata.name);
  // A pod whose image cannot start would otherwise outlast the upgrade that repairs it.
  const delivery = `${id} by ${image}`;
  const live = await client.get(pods, ref, { signal });
  if (live?.metadata.annotations?.[annotations.delivery] === delivery && live.status?.phase !== 'Failed') {
    if (live.status?.phase === 'Succeeded') return undefined;
    return `its updater has not finished; see kubectl logs -n ${ref.namespace} ${ref.name}`;
  }
  if (live) {
    await client.delete(pods, ref, { uid: live.metadata.uid, signal });
    return 'an earlier updater is being stopped';
  }
  const obstacle = await prepare?.();
  if (obstacle) return obstacle;
  const { secret, pod } = nodeUpdater(node, { delivery, script: script(), image });
  await client.apply(secrets, secret, { signal });
  await client.create(pods, pod, { signal });
  return 'its updater is starting';
}

export async function clearAway(client: Client, node: Node, signal: AbortSignal): Promise<void> {
  const ref = updaterRef(node.metadata.name);
  await client.delete(pods, ref, { gracePeriodSeconds: 0, signal });
  await client.delete(secrets, ref, { signal });
}
