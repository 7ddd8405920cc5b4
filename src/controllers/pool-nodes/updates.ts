// Brings running nodes a new revision, or only new credentials.
import { timestampOf } from '../../api/formats.ts';
import { annotations, labels } from '../../api/names.ts';
import type { NodePool } from '../../api/node-pool.ts';
import { isReady } from '../../kube/readiness.ts';
import { nodes, type Node } from '../../kube/resources.ts';
import { readPayload, type NodeConfig } from '../../node-config/ignition.ts';
import { credentialsScript, updateScript } from '../../node-config/scripts/scripts.ts';
import { openPayload, payloadName } from '../../node-config/sealed-payload.ts';
import { credentialsIn, credentialsOf } from '../../node-config/worker.ts';
import { findPlatform } from '../../platforms/platforms.ts';
import type { Caches } from '../caches.ts';
import type { Guest } from '../guest/guests.ts';
import { drain } from '../machine/drain.ts';
import { readTokens, revisionObjectName } from '../node-pool/token-secret.ts';
import { clearAway, deliver } from './delivery.ts';

/** What a new machine of the pool would get. */
export interface Published {
  revision: string;
  credentials: string;
  renewal: string | undefined;
  config: NodeConfig;
}

export interface Updates extends Published {
  pool: NodePool;
  guest: Guest;
  image: string;
  signal: AbortSignal;
}

export function publishedFor(
  caches: Caches,
  namespace: string,
  { metadata, status }: NodePool,
): Published | undefined {
  const { revision = '' } = status ?? {};
  const ref = (kind: 'token' | 'payload'): { namespace: string; name: string } => ({
    namespace,
    name: revisionObjectName(kind, metadata.name, revision),
  });
  const token = readTokens(caches.secrets.get(ref('token')))?.current.ignition;
  const sealed = token && caches.configMaps.get(ref('payload'))?.data?.[payloadName(token)];
  if (!sealed) return undefined;
  const config = readPayload(openPayload(token, sealed).toString());
  const held = credentialsIn(config);
  return { revision, credentials: credentialsOf(held), renewal: held.renewal, config };
}

export function updatingSince({ metadata }: Node): number {
  return Date.parse(metadata.annotations?.[annotations.updatingSince] ?? '') || 0;
}

async function patchNode({ guest, signal }: Updates, { metadata }: Node, patch: object): Promise<Node> {
  return guest.nodes.observe(await guest.client.patch(nodes, metadata, patch, { signal }));
}

export function beginUpdate(updates: Updates, node: Node): Promise<Node> {
  const notes = {
    [annotations.updatingSince]: timestampOf(new Date()),
    [annotations.cordoned]: node.spec?.unschedulable ? null : 'true',
  };
  const metadata = { resourceVersion: node.metadata.resourceVersion, annotations: notes };
  return patchNode(updates, node, { metadata, spec: { unschedulable: true } });
}

/** Returns what it waits for, or nothing once the node is back in service. */
export async function continueUpdate(updates: Updates, node: Node): Promise<string | undefined> {
  const { pool, guest, revision, config, image, signal } = updates;
  const sharedKernel = findPlatform(pool.spec.platform.type)?.sharedKernel ?? false;
  const job = { nodeName: node.metadata.name, since: updatingSince(node), limits: pool.spec };
  const delivery = {
    id: `revision ${revision}`,
    image,
    script: () => updateScript(config, { sharedKernel }),
    prepare: () => drain(guest.client, job, signal),
  };
  const waiting = await deliver(guest.client, node, delivery, signal);
  if (waiting || !isReady(node)) return waiting ?? 'it is not Ready after its reboot';

  await clearAway(guest.client, node, signal);
  await patchNode(updates, node, {
    metadata: {
      labels: { [labels.revision]: revision, [labels.drained]: null },
      annotations: { [annotations.updatingSince]: null, [annotations.cordoned]: null },
    },
    ...(node.metadata.annotations?.[annotations.cordoned] && { spec: { unschedulable: null } }),
  });
  return undefined;
}

/** Returns what it waits for, or nothing once the node has them. */
export async function refreshCredentials(updates: Updates, node: Node): Promise<string | undefined> {
  const { guest, credentials, renewal, config, image, signal } = updates;
  const owed = node.metadata.labels?.[labels.renewal] === renewal ? undefined : renewal;
  const delivery = { id: `credentials ${credentials}`, image, script: () => credentialsScript(config, owed) };
  const waiting = await deliver(guest.client, node, delivery, signal);
  if (waiting) return waiting;
  await clearAway(guest.client, node, signal);
  await patchNode(updates, node, {
    metadata: { labels: { [labels.credentials]: credentials, [labels.renewal]: renewal } },
  });
  return undefined;
}
