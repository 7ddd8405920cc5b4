import { findCondition, isTrue, no, type Verdict, yes } from '../../api/conditions.ts';
import { haltOf } from '../../api/halt.ts';
import { labels } from '../../api/names.ts';
import type { NodePool } from '../../api/node-pool.ts';
import { pausedForMs } from '../../api/pause.ts';
import { repairSettings } from '../../api/pool-management.ts';
import { kubeadmRevision, poolGroup } from '../../guest/kubeadm.ts';
import type { Controller, Result } from '../../kube/controller.ts';
import { isApiError } from '../../kube/errors.ts';
import { keyOf, refOf } from '../../kube/keys.ts';
import { type Node, nodes } from '../../kube/resources.ts';
import { allMachines } from '../all-machines.ts';
import type { Context } from '../context.ts';
import { controllerOf } from '../controller-of.ts';
import { Attempts } from '../guest/attempts.ts';
import type { Guest } from '../guest/guests.ts';
import { isTakenOver } from '../hold.ts';
import { clusterOfPool, controlPlaneFor, poolKeyOf, poolsIn } from '../lookup.ts';
import { isFirstReleases } from '../node-pool/inheritance.ts';
import { hasMachines, type Member, membersOf, updatesInPlace } from '../node-pool/members.ts';
import { renderingInput } from '../rendering-input.ts';
import { writeStatus } from '../status.ts';
import { firstFew } from '../verdicts.ts';
import { updateInPlace } from './in-place.ts';
import { marksPatch } from './marks.ts';
import { publishedFor, refreshCredentials, type Updates } from './updates.ts';

const type = 'NodesInSync';
const refreshesAtOnce = 10;
const retryMs = { refresh: 2000, failure: 10_000 };

/** Keeps each pool's running nodes in line: their labels, taints and credentials, and their revision if it is InPlace. */
export function poolNodesController(context: Context): Controller {
  const { caches, guests } = context;
  const controller = controllerOf(context, {
    name: 'pool-nodes',
    workers: 256,
    restMs: 200,
    reconcile: async (key, current) => {
      const pool = caches.pools.get(refOf(key));
      return pool && reconcile(current, pool);
    },
  });
  const enqueueIn = (namespace: string | undefined): void => {
    for (const { metadata } of poolsIn(caches, namespace)) controller.enqueue(keyOf(metadata));
  };
  caches.pools.onChange(({ metadata }) => controller.enqueue(keyOf(metadata)));
  caches.controlPlanes.onChange(({ metadata }) => enqueueIn(metadata.namespace));
  for (const cache of [caches.machines, caches.configMaps])
    cache.onChange((object) => poolKeyOf(object) && controller.enqueue(poolKeyOf(object) ?? ''));
  context.clusterApi.on('change', ({ metadata }) => enqueueIn(metadata.namespace));
  guests.on('nodes', enqueueIn).on('joinRequest', enqueueIn);
  return controller;
}

async function reconcile(context: Context, pool: NodePool): Promise<Result> {
  const { caches, guests, log, signal } = context;
  const cluster = clusterOfPool(caches, pool);
  const object = cluster && controlPlaneFor(caches, cluster);
  const { namespace = '' } = object?.metadata ?? {};
  const guest = guests.withNodes(namespace);
  const isLeft = ({ metadata, spec }: NodePool | NonNullable<typeof cluster>): boolean =>
    metadata.deletionTimestamp !== undefined || pausedForMs(spec) > 0;
  // The node-pool controller judges each spec first.
  const isJudged = findCondition(pool, 'Ready')?.observedGeneration === pool.metadata.generation;
  if (
    !object ||
    !guest ||
    [pool, cluster].some(isLeft) ||
    haltOf(cluster) ||
    !isJudged ||
    !isTrue(pool, 'ValidConfiguration')
  )
    return undefined;

  // Its stored taints could evict pods, so they wait for the cluster's turn in the operator's rollout.
  if (isFirstReleases(object)) return undefined;

  const attempts = new Attempts(log.child({ guest: namespace }), signal);
  const amend = (node: Node, patchOf: (live: Node) => object | undefined): Promise<unknown> =>
    attempts.run(`label the node ${node.metadata.name}`, node, () => amendNode(guest, node, patchOf, signal));
  if (!hasMachines(pool, cluster)) {
    const claim = {
      metadata: { labels: { [labels.nodePool]: pool.metadata.name, [labels.revision]: kubeadmRevision } },
    };
    for (const node of joinedByKubeadm(guest, pool)) await amend(node, () => claim);
  }
  const current = async (): Promise<Member[]> => {
    const machines = (await allMachines(context, object)).filter(
      (each) => poolKeyOf(each) === keyOf(pool.metadata),
    );
    return membersOf(pool, object, machines, guest.nodes.list());
  };
  for (const { node } of await current())
    if (node && marksPatch(pool, node)) await amend(node, (live) => marksPatch(pool, live));

  const published = publishedFor(caches, namespace, pool);
  // An earlier operator's image may lack the updater.
  const image = isTakenOver(context, object) && renderingInput(context, object)?.ownImage;
  const updates = published && image ? { ...published, pool, guest, image, signal } : undefined;
  const inPlace =
    updates && updatesInPlace(pool)
      ? await updateInPlace(updates, await current(), {
          mayBegin: !pool.status?.rolloutHold,
          startupMs: repairSettings(pool, cluster, 0).startupMs,
          attempts,
        })
      : undefined;
  const waits = updates ? await refreshAll(updates, await current(), attempts) : [];

  const conditions = [syncVerdict(attempts.failures, waits), ...(inPlace ? [inPlace.verdict] : [])];
  await writeStatus(context, caches.pools, pool, { conditions }, 'hypershift-pool-nodes');
  const againInMs = Math.min(
    inPlace?.againInMs ?? Infinity,
    waits.length > 0 ? retryMs.refresh : Infinity,
    attempts.failures.length > 0 ? retryMs.failure : Infinity,
  );
  return againInMs === Infinity ? undefined : { requeueAfterMs: againInMs };
}

/** The cache holds only a part of a node, so the patch is made from the whole. */
async function amendNode(
  guest: Guest,
  { metadata }: Node,
  patchOf: (live: Node) => object | undefined,
  signal: AbortSignal,
): Promise<void> {
  for (let attempt = 1; ; attempt++) {
    const live = await guest.client.get(nodes, metadata, { signal });
    const patch = live && patchOf(live);
    try {
      if (patch) guest.nodes.observe(await guest.client.patch(nodes, metadata, patch, { signal }));
      return;
    } catch (error) {
      if (!isApiError(error, 409) || attempt === 5) throw error;
    }
  }
}

/** The nodes of no pool that joined with a token from `create join-command --nodepool`. */
function joinedByKubeadm(guest: Guest, { metadata }: NodePool): Node[] {
  return guest.joinRequests
    .list()
    .filter(({ spec }) => spec.groups?.includes(poolGroup(metadata.name)))
    .flatMap(({ nodeName = '' }) => guest.nodes.get({ name: nodeName }) ?? [])
    .filter((node) => !node.metadata.labels?.[labels.nodePool]);
}

async function refreshAll(updates: Updates, members: Member[], attempts: Attempts): Promise<string[]> {
  const stale = members
    .filter(
      ({ ready, leaving, updating, revision }) =>
        ready && !leaving && !updating && revision !== kubeadmRevision,
    )
    .flatMap(({ node }) =>
      node && node.metadata.labels?.[labels.credentials] !== updates.credentials ? node : [],
    )
    .toSorted((a, b) => a.metadata.name.localeCompare(b.metadata.name));
  const waits: string[] = [];
  for (const node of stale) {
    if (waits.length >= refreshesAtOnce) break;
    const { name } = node.metadata;
    const waiting = await attempts.run(`refresh the node ${name}`, node, () =>
      refreshCredentials(updates, node),
    );
    if (waiting) waits.push(`node ${name}: ${waiting}`);
  }
  return waits;
}

function syncVerdict(failures: string[], waits: string[]): Verdict {
  if (failures.length > 0)
    return no(
      type,
      'ReconcileError',
      `In the hosted cluster, ${firstFew(failures)}. The operator's log has the replies.`,
    );
  return waits.length > 0
    ? no(type, 'RefreshingCredentials', `Bringing the pull secret and the trust to ${firstFew(waits)}`)
    : yes(type);
}
