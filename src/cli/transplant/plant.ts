import { restoreRecord } from '../../api/backup.ts';
import type { Inheritance } from '../../api/control-plane-status.ts';
import { timestampOf } from '../../api/formats.ts';
import { type HostedCluster, hostedClusters } from '../../api/hosted-cluster.ts';
import { annotations } from '../../api/names.ts';
import { type NodePool, nodePools } from '../../api/node-pool.ts';
import { type Contents, type Holder, holderKind } from '../../backup/contents.ts';
import { namespaceFor, ownedBy, ownerIn } from '../../control-plane/ownership.ts';
import { tolerating } from '../../kube/errors.ts';
import { keyOf } from '../../kube/keys.ts';
import { configMaps, manifest, namespaces } from '../../kube/resources.ts';
import type { Duration } from '../flags.ts';
import { type Management, poolRefs } from '../management-cluster.ts';
import { isMarkedFor } from '../marks.ts';
import { warn } from '../terminal.ts';
import { waitFor } from '../waiter.ts';
import { annotate } from './annotate.ts';
import { putMachinery } from './machinery.ts';
import { patchTo, type Plan, isAlike } from './plan.ts';

// Puts a cluster's objects into a management cluster, while the operator holds it still. Every step can be repeated.

/** What the operator would have written is written in its name, so that its next apply can take fields away. */
const asOperator = 'hypershift';

/** No etcd makes this many revisions in a millisecond, so the new revision is past any that a client has seen. */
const revisionsPerMs = 10;
const leastBump = 1_000_000;

function revisionBump(revision: number, now: number): number {
  return Math.max(now * revisionsPerMs - revision, leastBump);
}

export interface Planting {
  id: string;
  /** Whether it goes on sleeping, if it did. */
  keepsSleep: boolean;
  timeout: Duration;
}

/** Afterwards the control plane starts, and its etcd waits for the snapshot. */
export async function plant(
  management: Management,
  held: Contents,
  plan: Plan,
  planting: Planting,
): Promise<void> {
  const { client, signal } = management;
  const { cluster, live } = plan;
  const { namespace = '', name } = cluster.metadata;
  const ref = { namespace, name };
  const create = { signal, fieldManager: asOperator };

  if (!(await client.get(namespaces, { name: namespace }, { signal })))
    await client.create(namespaces, manifest(namespaces, { metadata: { name: namespace } }), { signal });
  if (live && !plan.replacesAnother)
    await client.patch(hostedClusters, ref, patchTo(live, cluster), { signal });
  else await client.create(hostedClusters, cluster, { signal });
  await tolerating(409, client.create(namespaces, namespaceFor(cluster), create));

  const data = { [restoreRecord.key]: JSON.stringify(recordFor(held, plan, planting)) };
  const record = ownedBy(
    ownerIn(cluster),
    manifest(configMaps, { metadata: { name: restoreRecord.name }, data }),
  );
  await client.apply(configMaps, record, { signal });
  await waitFor(management, {
    goal: `the operator to make room for ${keyOf(ref)}`,
    timeout: planting.timeout,
    watch(watches) {
      const latest = watches.one(hostedClusters, ref);
      return () => {
        const done = latest()?.status?.state?.restore?.id === planting.id;
        return [
          { name: 'room', done, message: done ? 'made' : 'waiting until no earlier pod or volume is left' },
        ];
      };
    },
  });

  for (const object of held.referenced) await putReferenced(management, cluster, object);
  for (const object of held.controlPlane) await putOwn(management, object, plan);
  for (const pool of held.pools) await putPool(management, pool);
  if (plan.restoresMachines) await putMachinery(management, held);
  const kept = new Set(held.pools.map(({ metadata }) => metadata.name));
  for (const pool of await poolRefs(management, ref))
    if (!kept.has(pool.name))
      warn(`NodePool ${keyOf(pool)} is not part of what is restored, and was left as it is`);

  await client.delete(configMaps, record.metadata, { signal });
  await annotate(management, ref, { [annotations.halt]: null });
}

function recordFor(
  { record, revision }: Contents,
  { placed }: Plan,
  { id, keepsSleep }: Planting,
): Inheritance {
  const now = new Date();
  const restore = {
    id,
    revisionBump: String(revisionBump(revision ?? 0, now.getTime())),
    ...(revision === undefined && { completedAt: timestampOf(now) }),
  };
  const bound = {
    volumes: undefined,
    etcdFounders: undefined,
    awaitsZones: undefined,
    run: undefined,
    addresses: undefined,
    router: undefined,
  };
  return {
    state: { ...record.state, ...bound, ...placed.state, restore },
    version: record.version,
    sleep: keepsSleep ? record.sleep : undefined,
  };
}

async function putReferenced(management: Management, cluster: HostedCluster, object: Holder): Promise<void> {
  const { client, signal } = management;
  const kind = holderKind(object);
  const live = await client.get(kind, object.metadata, { signal });
  if (live && (isAlike(live, object) || !isMarkedFor(cluster.metadata, live))) return;
  if (live) await client.delete(kind, live.metadata, { uid: live.metadata.uid, signal });
  await client.create(kind, object, { signal });
}

async function putOwn(
  { client, signal }: Management,
  object: Holder,
  { restoresMachines }: Plan,
): Promise<void> {
  const kind = holderKind(object);
  const live = await client.get(kind, object.metadata, { signal });
  // Tokens go with the Machines. Those of the backup may have been revoked since.
  if (
    live &&
    (isAlike(live, object) || (!restoresMachines && live.metadata.annotations?.[annotations.nodePool]))
  )
    return;
  if (live) await client.delete(kind, live.metadata, { uid: live.metadata.uid, signal });
  await client.apply(kind, object, { fieldManager: asOperator, signal });
}

async function putPool({ client, signal }: Management, { status, ...pool }: NodePool): Promise<void> {
  const {
    apiVersion,
    kind,
    metadata: { namespace, name },
  } = pool;
  const live = await client.get(nodePools, pool.metadata, { signal });
  await (live
    ? client.patch(nodePools, pool.metadata, patchTo(live, pool), { signal })
    : client.create(nodePools, pool, { signal }));
  // What the pool decided and cannot work out again. Its counts are of nodes that are yet to be seen.
  const { version, revision, releaseImage, inheritedRequest, desiredReplicas, tokensRevoked, platform } =
    status ?? {};
  const decided = {
    version,
    revision,
    releaseImage,
    inheritedRequest,
    desiredReplicas,
    tokensRevoked: live?.status?.tokensRevoked ?? tokensRevoked,
  };
  const options = { subresource: 'status', signal };
  await client.apply(
    nodePools,
    { apiVersion, kind, metadata: { namespace, name }, status: decided },
    { ...options, fieldManager: asOperator },
  );
  if (platform) await client.patch(nodePools, pool.metadata, { status: { platform } }, options);
}
